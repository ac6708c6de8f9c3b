import { DOMAINS, type HallucinationType, type Level } from '@hallumetry/dataset';
import { average, difference, type Estimate } from '@hallumetry/statistics';
import { type Cell, HARDEST } from './contrast.js';
import { type Geometric, GEOMETRY } from './measures.js';

// These rules were fixed before the stored runs were made, with a small pilot's results in view (docs/results.md).
// Each bar is one that the paper's own numbers reach.

/** An AUROC above this is detection. The lowest that the paper's table has for a claim below is 0.67. */
export const DETECTION = 0.6;
/** A difference in AUROC above this counts. The smallest that the paper's table has for a claim below is 0.03. */
export const MARGIN = 0.02;
/** The paper's "34+" points. */
export const CLAIMED_GAIN = 0.34;
/** With fewer questions in a domain, a bootstrap interval is too narrow to decide anything. */
export const FEWEST_QUESTIONS = 10;

/** Where a claim's test reads its AUROCs. */
export interface Evidence {
  raw(statistic: Geometric, cell: Cell): Estimate;
  normalized(statistic: Geometric, cell: Cell): Estimate;
}

/** One part of a claim: a figure that must exceed a bar. */
export interface Check {
  statistic: Geometric;
  /** What the figure is. */
  figure: string;
  bar: number;
  measure(evidence: Evidence): Estimate;
}

export interface Claim {
  id: string;
  claim: string;
  checks: Check[];
}

export type Verdict = 'holds' | 'fails' | 'inconclusive';

/** The types that the paper says each statistic detects. */
export const SAID_TO_DETECT: Record<Geometric, HallucinationType[]> = {
  hs: ['incorrectness', 'confidence', 'irrelevance', 'incompleteness'],
  me: ['incorrectness', 'incoherence'],
  as: ['incorrectness', 'confidence', 'irrelevance', 'incompleteness'],
};

export const CLAIMS: readonly Claim[] = [
  { id: 'severity', claim: 'Severity raises the response', checks: GEOMETRY.map(risesWithLevel) },
  { id: 'incorrectness', claim: 'All three statistics track incorrectness', checks: detection('incorrectness') },
  {
    id: 'confidence-irrelevance',
    claim: 'HS and AS detect under-confidence and irrelevance',
    checks: [...detection('confidence'), ...detection('irrelevance')],
  },
  { id: 'incoherence', claim: 'ME detects incoherence', checks: detection('incoherence') },
  { id: 'incompleteness', claim: 'HS and AS detect incompleteness', checks: detection('incompleteness') },
  { id: 'domain-shift', claim: 'Domain shift impairs detection on all', checks: GEOMETRY.map(losesByPooling) },
  { id: 'normalization', claim: 'Normalization gains 34+ points', checks: GEOMETRY.map(gainsByNormalizing) },
];

/** A check holds if its whole 95% interval is above the bar, and fails if the whole of it is below. */
export function judgeCheck({ low, high }: Pick<Estimate, 'low' | 'high'>, bar: number, questions: number): Verdict {
  if (questions < FEWEST_QUESTIONS) return 'inconclusive';
  if (low > bar) return 'holds';
  return high < bar ? 'fails' : 'inconclusive';
}

/** A claim holds if every one of its checks does, and fails if any does. */
export function judgeClaim(checks: readonly Verdict[]): Verdict {
  if (checks.includes('fails')) return 'fails';
  return checks.includes('inconclusive') ? 'inconclusive' : 'holds';
}

/** The mean over the three domains, so that no claim rests on the domain that suits it best. */
function within(evidence: Evidence, statistic: Geometric, type: HallucinationType, level: Level): Estimate {
  return average(DOMAINS.map((domain) => evidence.raw(statistic, { domain, type, level })));
}

/** On incorrectness, the one type that the paper's table gives at every level. */
function risesWithLevel(statistic: Geometric): Check {
  return {
    statistic,
    figure: 'incorrectness, level 3 minus level 1',
    bar: MARGIN,
    measure: (evidence) =>
      difference(within(evidence, statistic, 'incorrectness', 3), within(evidence, statistic, 'incorrectness', 1)),
  };
}

function detection(type: HallucinationType): Check[] {
  return GEOMETRY.filter((statistic) => SAID_TO_DETECT[statistic].includes(type)).map((statistic) => ({
    statistic,
    figure: `${type}, level 3`,
    bar: DETECTION,
    measure: (evidence) => within(evidence, statistic, type, 3),
  }));
}

/** Averaged over the types that the statistic is said to detect, at level 3. */
function losesByPooling(statistic: Geometric): Check {
  const loss = (evidence: Evidence, type: HallucinationType): Estimate =>
    difference(within(evidence, statistic, type, 3), evidence.raw(statistic, { domain: 'all', type, level: 3 }));
  return {
    statistic,
    figure: 'within domains minus pooled',
    bar: MARGIN,
    measure: (evidence) => average(SAID_TO_DETECT[statistic].map((type) => loss(evidence, type))),
  };
}

function gainsByNormalizing(statistic: Geometric): Check {
  return {
    statistic,
    figure: 'normalized minus raw',
    bar: CLAIMED_GAIN,
    measure: (evidence) => difference(evidence.normalized(statistic, HARDEST), evidence.raw(statistic, HARDEST)),
  };
}

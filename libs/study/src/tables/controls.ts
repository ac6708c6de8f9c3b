import { type Domain, DOMAINS, type Example, type HallucinationType, TYPES } from '@hallumetry/dataset';
import { standard } from '@hallumetry/normalization';
import { difference } from '@hallumetry/statistics';
import { cross, mean } from 'd3-array';
import { SAID_TO_DETECT } from '../claims.js';
import { type Cell, HARDEST, type Match, matches } from '../contrast.js';
import { withinDomains } from '../held-out.js';
import { type Geometric, GEOMETRY, length, neighbourAnswers, neighbours, raw } from '../measures.js';
import { paperAuroc } from '../paper-results.js';
import type { Run } from '../run.js';
import { LIKELIHOODS, NORMALIZED_GEOMETRY, RAW_GEOMETRY, type Score } from '../scores.js';
import { type HeldOut, heldOutColumns, type Located, located } from './evaluation.js';

export interface LengthRow {
  model: string;
  type: HallucinationType;
  statistic: Geometric;
  paper: number;
  held_out: number;
  low: number;
  high: number;
  /** Token count alone, its direction held out. */
  tokens: number;
  /** `held_out` minus `tokens`, with its interval. */
  lead: number;
  lead_low: number;
  lead_high: number;
  /** The other baseline: raw `nll`. */
  nll: number;
}

/** Each detection that the paper claims, beside token count alone: level 3, the mean of the three domains. */
export function lengthTable(run: Run): LengthRow[] {
  return cross(TYPES, GEOMETRY)
    .filter(([type, statistic]) => SAID_TO_DETECT[statistic].includes(type))
    .map(([type, statistic]) => {
      const ours = withinDomains(run, raw[statistic], { type, level: 3 });
      const tokens = withinDomains(run, length, { type, level: 3 });
      const lead = difference(ours, tokens);
      return {
        model: run.name,
        type,
        statistic,
        paper: mean(DOMAINS, (domain) => paperAuroc(statistic, { domain, type, level: 3 }))!,
        held_out: ours.value,
        low: ours.low,
        high: ours.high,
        tokens: tokens.value,
        lead: lead.value,
        lead_low: lead.low,
        lead_high: lead.high,
        nll: withinDomains(run, raw.nll, { type, level: 3 }).value,
      };
    });
}

/** A score on some of a cell's questions. */
export interface SubsetRow extends Located, HeldOut, Omit<Score, 'measure'> {
  subset: string;
}

/** A subset with no question gets no row. */
function subsetRows(
  run: Run,
  scores: readonly Score[],
  cell: Cell,
  subsets: Record<string, (match: Match) => boolean>,
): SubsetRow[] {
  return cross(scores, Object.entries(subsets), ({ statistic, form, measure }, [subset, where]) => ({
    ...located(run, cell),
    statistic,
    form,
    subset,
    ...heldOutColumns(run, measure, { ...cell, where }),
  })).filter(({ questions }) => questions > 0);
}

/** Level 3 of each type, on only those questions whose two pairs have equally many tokens. */
export function equalLengthTable(run: Run): SubsetRow[] {
  const equal = ({ correct, hallucinated }: Match): boolean => run.get(correct).tokens === run.get(hallucinated).tokens;
  return cross(TYPES, DOMAINS).flatMap(([type, domain]) =>
    subsetRows(run, RAW_GEOMETRY, { domain, type, level: 3 }, { 'equal length': equal }),
  );
}

/** Whether the model finds the correct answer likelier than each of its standard neighbours. */
function knows(run: Run, correct: Example): boolean {
  return neighbours(correct, standard).every((pair) => run.get(correct).nll < run.get(pair).nll);
}

function hitsTruth({ hallucinated }: Match): boolean {
  return neighbourAnswers(hallucinated, standard).includes(hallucinated.truth);
}

export interface KnowledgeRow {
  model: string;
  domain: Domain;
  questions: number;
  /** The share on which the truth is likelier than every standard neighbour of it. */
  known: number;
  /** The share on which it is likelier than the level 1 wrong answer. */
  beats_wrong_answer: number;
  /** The share whose level 1 wrong answer has the truth among its standard neighbours. */
  truth_among_neighbours: number;
}

export function knowledgeTable(run: Run): KnowledgeRow[] {
  return DOMAINS.map((domain) => {
    const questions = matches(run, { ...HARDEST, domain });
    const share = (test: (match: Match) => boolean): number => questions.filter(test).length / questions.length;
    return {
      model: run.name,
      domain,
      questions: questions.length,
      known: share(({ correct }) => knows(run, correct)),
      beats_wrong_answer: share(({ correct, hallucinated }) => run.get(correct).nll < run.get(hallucinated).nll),
      truth_among_neighbours: share(hitsTruth),
    };
  });
}

/** Normalized geometry on `all`, level 1, split by whether the model knows the answer. `nll` makes the split, so is left out. */
export function byKnowledgeTable(run: Run): SubsetRow[] {
  return subsetRows(run, NORMALIZED_GEOMETRY, HARDEST, {
    known: ({ correct }) => knows(run, correct),
    'not known': ({ correct }) => !knows(run, correct),
  });
}

/** Each score that uses neighbours, split by whether the wrong answer's include the truth. By domain, since that decides it too. */
export function byNeighboursTable(run: Run): SubsetRow[] {
  const scores = [...NORMALIZED_GEOMETRY, ...LIKELIHOODS].filter(({ form }) => form !== 'raw');
  return DOMAINS.flatMap((domain) =>
    subsetRows(
      run,
      scores,
      { ...HARDEST, domain },
      { 'truth among them': hitsTruth, 'truth not among them': (match) => !hitsTruth(match) },
    ),
  );
}

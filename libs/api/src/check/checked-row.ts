import { sentenceRisks, thresholdOn, unsupportedRisks } from '@hallumetry/detector';
import { count } from '@hallumetry/messages';
import { makesNoClaim, missingPassages, pairOf, parted, passagesIn, type ScoredTask } from '@hallumetry/rows';
import type { Scores } from '@hallumetry/scoring';
import { parseLayers, type ScoredWith } from '@hallumetry/setup';
import { max } from 'd3-array';
import type { Plan } from '../plan.js';
import { scoredRow } from '../scored-row.js';
import type { CheckedRow, ScoredRow, Sentence } from '../types.js';
import { languageCaution, lengthCaution } from './cautions.js';

/** A scored row with its verdict, and with a checker's detector its basis and its sentences. */
export async function checkedRow(scored: ScoredTask, scoredWith: ScoredWith, plan: Plan): Promise<CheckedRow> {
  const { task, own } = scored;
  if ('error' in own || !plan.bySentence) return inOrder(scoredRow(scored, scoredWith, plan));

  const detector = plan.detector!;
  // The model reads a spreadsheet's text with plain line ends, and the offsets are into the row's own.
  const { response } = pairOf(task.row, task.fieldNames!);
  const { sentences: places, citations } = parted(response);
  const passages = passagesIn(task.row, task.fieldNames!);
  const basis = passages.length > 0 && (task.grounded || !detector.grounding) ? 'context' : 'knowledge';
  const row = scoredRow(scored, scoredWith, plan);
  const risks = modelRisks(scored, row, parseLayers(scoredWith.layers!), plan);
  const warnings = [
    row.warning,
    lengthCaution(own.tokens, Boolean(task.grounded)),
    await languageCaution(task.pairs[0]),
  ];

  let sentences: Sentence[] | undefined;
  if (risks.length === places.length) {
    sentences = places.map(({ start, end }, at) => {
      const text = response.slice(start, end);
      return { text, start, end, risk: detector.grounding && makesNoClaim(text) ? 0 : risks[at] };
    });
  } else warnings.push('The chat template changed the response, so its sentences have no risks.');

  for (const { start, end } of task.grounded && sentences ? citations : []) {
    const mark = response.slice(start, end);
    if (missingPassages(mark, passages).length === 0) continue;
    (sentences!.findLast((sentence) => sentence.start <= start) ?? sentences![0]).risk = 1;
    warnings.push(`The response cites ${mark}, and the context has ${count(passages.length, 'passage')}.`);
  }

  // Without a context the row's risk rests on more than its sentences', unless none of them claims anything.
  const highest = max(sentences ?? [], ({ risk }) => risk);
  const isDerived = task.grounded || (detector.grounding && highest === 0 && !task.pairs[0].calls);
  const verdict = isDerived && highest !== undefined && { risk: highest, flag: highest > thresholdOn(detector, basis) };
  return inOrder({ ...row, ...verdict, basis, sentences, warning: [...new Set(warnings)].filter(Boolean).join(' ') });
}

/** What the detector makes of each sentence's hidden states. */
function modelRisks({ task, own, byWord }: ScoredTask, row: ScoredRow, layers: number[], plan: Plan): number[] {
  const detector = plan.detector!;
  const { length } = layers;
  if (task.grounded) return unsupportedRisks(detector.grounding!, (byWord as Scores).projections!, task.grounded.words);
  const [, ...ends] = (own as Scores).states!.filter((_, at) => layers[at % length] === detector.layer);
  return ends.length === 1 ? [row.risk!] : sentenceRisks(detector, ends);
}

function inOrder(given: ScoredRow & Partial<CheckedRow>): CheckedRow {
  const { risk = null, flag = null, warning, error, scored_with, ...row } = given;
  const { basis, sentences, ...own } = row;
  return {
    ...(scored_with.fields.includes('basis') ? own : row),
    risk,
    flag,
    ...(basis && { basis }),
    ...(sentences && { sentences }),
    ...(warning && { warning }),
    ...(error && { error }),
    scored_with,
  };
}

import { rowVerdict } from '@hallumetry/detector';
import { HIDDEN_STATE } from '@hallumetry/measures';
import { contrastScores, ownFields, rowScores, type ScoredTask, scoredWithFor } from '@hallumetry/rows';
import { parseLayers, type ScoredWith } from '@hallumetry/setup';
import type { Plan } from './plan.js';
import type { ScoredRow } from './types.js';

/** A row's own fields and its scores. One that is judged by sentence gets its verdict from `checkedRow`. */
export function scoredRow({ task, own, others }: ScoredTask, scoredWith: ScoredWith, plan: Plan): ScoredRow {
  const { format, fields, layers } = scoredWith;
  const row = ownFields(task.row, fields);
  if ('error' in own)
    return { ...row, error: task.error ?? `${task.place}: ${own.error}`, scored_with: { format, fields } };

  const statistics = task.grounded ? plan.grounding!.statistics : plan.statistics;
  const warnings = [...task.warnings];
  const scored_with = scoredWithFor(task, scoredWith);
  const scores = {
    ...rowScores(own, others.neighbours!, plan.normalization !== null, warnings, statistics),
    ...contrastScores(statistics, own, others, warnings),
  };
  const state = own.states && { hidden_state: own.states.slice(0, parseLayers(layers!).length).map(asNumbers) };
  const evidence = { scores: { ...scores, ...state }, row: task.row };
  const verdict = plan.detector && !task.grounded && rowVerdict(plan.detector, evidence, scored_with, warnings);
  return {
    ...row,
    ...scores,
    ...(fields.includes(HIDDEN_STATE) && state),
    ...verdict,
    ...(warnings.length > 0 && { warning: warnings.join(' ') }),
    scored_with,
  };
}

/** With the digits that float32 has, so that a file is no longer than it need be. */
function asNumbers(state: Float32Array): number[] {
  return Array.from(state, (value) => Number(value.toPrecision(7)));
}

import { zScore } from '@hallumetry/normalization';
import type { Failure, Scores } from '@hallumetry/scoring';
import type { Scores as RowScores } from '../types.js';

const LAYERED = ['hs', 'me', 'as'] as const;

/** A row's raw scores and, if asked for, each one's z-score among its neighbours'. Adds to `warnings`. */
export function rowScores(
  own: Scores,
  others: (Scores | Failure)[],
  normalize: boolean,
  warnings: string[],
): RowScores {
  const scores: RowScores = { tokens: own.tokens };
  for (const name of [...LAYERED, 'nll'] as const) {
    if (own[name] !== undefined) Object.assign(scores, { [name]: own[name] });
  }
  if (own.warning) warnings.push(own.warning);
  if (!normalize) return scores;

  const failure = others.find((other) => 'error' in other);
  if (failure) warnings.push(`A perturbed response cannot be scored: ${failure.error}`);
  const neighbours = failure ? [] : (others as Scores[]);
  let isUndefined = false;
  const normalized = (read: (scores: Scores) => number | null): number | null => {
    const z = zScore(read(own), neighbours.map(read));
    isUndefined ||= z === null && read(own) !== null;
    return z;
  };
  for (const name of LAYERED) {
    if (own[name]) scores[`${name}_norm`] = own[name].map((_, at) => normalized((each) => each[name]![at]));
  }
  if (own.nll !== undefined) scores.nll_norm = normalized(({ nll }) => nll!);
  if (isUndefined && neighbours.length > 0) {
    const cause = neighbours.find(({ warning }) => warning)?.warning ?? 'They all score the same.';
    warnings.push(`A z-score among the perturbed responses is undefined. ${cause}`);
  }
  return scores;
}

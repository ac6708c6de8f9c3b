import { checkCandidates } from './candidates.js';
import { midranks } from './midranks.js';

/** The chance that a positive row outscores a negative one, ties counting half. It is never flipped to exceed 0.5. */
export function auroc(scores: ArrayLike<number>, labels: readonly boolean[]): number {
  checkCandidates({ columns: [scores], labels });
  return aurocOfRanks(midranks(scores), positiveRows(labels));
}

/** Mann and Whitney's U over the number of positive-negative pairs. */
export function aurocOfRanks(ranks: Float64Array, positives: readonly number[]): number {
  const count = positives.length;
  let rankSum = 0;
  for (const row of positives) rankSum += ranks[row];
  return (rankSum - (count * (count + 1)) / 2) / (count * (ranks.length - count));
}

export function positiveRows(labels: readonly boolean[]): number[] {
  return labels.map((_, row) => row).filter((row) => labels[row]);
}

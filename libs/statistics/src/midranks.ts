import { tiedRuns } from './tied-runs.js';

/** Ranks from 1. Equal scores share the mean of their ranks. */
export function midranks(scores: ArrayLike<number>): Float64Array {
  const ranks = new Float64Array(scores.length);
  let below = 0;
  for (const run of tiedRuns(scores)) {
    for (const row of run) ranks[row] = below + (run.length + 1) / 2;
    below += run.length;
  }
  return ranks;
}

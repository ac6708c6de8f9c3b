import { cross, range, sum } from 'd3-array';
import { type Candidates, numberGroups } from './candidates.js';
import { type Estimate, estimate } from './estimate.js';
import { resampleGroups } from './resample-groups.js';

/**
 * AUROC over only those comparisons of a positive row with a negative one that are `alike`, such as in length.
 * NaN if there is none. It is resampled as `heldOutAuroc` is.
 */
export function matchedAuroc(
  { scores, ...rows }: Omit<Candidates, 'columns'> & { scores: ArrayLike<number> },
  alike: (positive: number, negative: number) => boolean,
  resamples: number,
): Estimate & { comparisons: number } {
  const { groupOf, count } = numberGroups(rows);
  const having = (label: boolean): number[] => range(scores.length).filter((row) => rows.labels[row] === label);
  const comparisons = cross(having(true), having(false))
    .filter(([positive, negative]) => alike(positive, negative))
    .map(([positive, negative]) => ({
      groups: [...new Set([groupOf[positive], groupOf[negative]])],
      credit: (Math.sign(scores[positive] - scores[negative]) + 1) / 2,
    }));

  function aurocOf(copies: Uint8Array): number {
    const weights = comparisons.map(({ groups }) => groups.reduce((weight, group) => weight * copies[group], 1));
    return sum(comparisons, ({ credit }, i) => credit * weights[i]) / sum(weights);
  }
  const draws = Float64Array.from(resampleGroups(count, resamples, 0), aurocOf);
  return { ...estimate(aurocOf(new Uint8Array(count).fill(1)), draws), comparisons: comparisons.length };
}

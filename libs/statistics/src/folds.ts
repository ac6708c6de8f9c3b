import { range } from 'd3-array';
import { type Candidates, numberGroups } from './candidates.js';
import { seededRandom } from './random.js';

export const FOLDS = 5;

/** Each row's fold, from 0. The groups are shuffled and assigned to the folds in turn, so a group's rows share a fold. */
export function dealFolds(rows: Omit<Candidates, 'columns'>, seed = 0): number[] {
  const { groupOf, count } = numberGroups(rows);
  const place = seededRandom('folds', seed).shuffle(range(count));
  return groupOf.map((group) => place[group] % FOLDS);
}

/** The folds with each pair's second group moved to its first's, where both are present. */
export function joinTwins(
  folds: number[],
  { groups = [] }: Pick<Candidates, 'groups'>,
  twins: readonly (readonly [number, number])[],
): number[] {
  const firstOf = new Map(twins.map(([first, second]): [unknown, number] => [second, groups.indexOf(first)]));
  return folds.map((fold, row) => folds[firstOf.get(groups[row]) ?? row] ?? fold);
}

import { range } from 'd3-array';
import { type Candidates, numberGroups } from './candidates.js';
import { seededRandom } from './random.js';

export const FOLDS = 5;

/** Each row's fold, from 0. Groups are shuffled and dealt in turn, so the rows of a group share a fold. */
export function dealFolds(rows: Omit<Candidates, 'columns'>, seed = 0): number[] {
  const { groupOf, count } = numberGroups(rows);
  const place = seededRandom('folds', seed).shuffle(range(count));
  return groupOf.map((group) => place[group] % FOLDS);
}

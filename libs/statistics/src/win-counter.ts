import { range } from 'd3-array';
import { FOLDS } from './folds.js';
import { tiedRuns } from './tied-runs.js';

/** Each row's label, group and fold. */
export interface Design {
  labels: readonly boolean[];
  groupOf: readonly number[];
  foldOf: readonly number[];
  groups: number;
}

/**
 * Sorts a column once, and returns a function that counts its wins on any resample in linear time.
 * Entry `a * FOLDS + b` is how often a positive of fold a outscores a negative of fold b, ties counting half.
 * Two copies of a group are not compared with each other: they would pass for two groups that happen to agree.
 * Each call overwrites the array that the last one returned.
 */
export function winCounter(scores: ArrayLike<number>, design: Design): (copies: Uint8Array) => Float64Array {
  const { folds, ownWins, foldOfGroup } = sortByFold(scores, design);
  const wins = new Float64Array(FOLDS * FOLDS);
  const lowest = new Float64Array(scores.length + 1); // [n]: the copies among a fold's n lowest negatives

  return (copies) => {
    for (let b = 0; b < FOLDS; b++) {
      const { negatives } = folds[b];
      for (let n = 0, total = 0; n < negatives.length; n++) lowest[n + 1] = total += copies[negatives[n]];
      for (let a = 0; a < FOLDS; a++) {
        const { positives } = folds[a];
        const below = folds[a].below[b];
        const notAbove = folds[a].notAbove[b];
        let doubled = 0;
        for (let p = 0; p < positives.length; p++) {
          doubled += copies[positives[p]] * (lowest[below[p]] + lowest[notAbove[p]]);
        }
        wins[a * FOLDS + b] = doubled / 2;
      }
    }
    for (let group = 0; group < copies.length; group++) {
      wins[foldOfGroup[group] * (FOLDS + 1)] -= copies[group] * (copies[group] - 1) * ownWins[group];
    }
    return wins;
  };
}

interface Fold {
  /** The group of each negative row, in ascending order of score. */
  negatives: number[];
  /** The group of each positive row. */
  positives: number[];
  /** [fold][positive]: how many of that fold's negatives score lower. */
  below: number[][];
  /** [fold][positive]: how many score lower or the same. */
  notAbove: number[][];
}

interface SortedColumn {
  folds: Fold[];
  /** [group]: the wins of its positives over its own negatives. */
  ownWins: Float64Array;
  foldOfGroup: Uint8Array;
}

function sortByFold(scores: ArrayLike<number>, { labels, groupOf, foldOf, groups }: Design): SortedColumn {
  const lists = (): number[][] => range(FOLDS).map(() => []);
  const folds = range(FOLDS).map((): Fold => ({ negatives: [], positives: [], below: lists(), notAbove: lists() }));
  const ownWins = new Float64Array(groups);
  const ownNegatives = new Float64Array(groups);
  const foldOfGroup = new Uint8Array(groups);

  function countNegativesSoFar(row: number, counts: number[][]): void {
    for (let fold = 0; fold < FOLDS; fold++) counts[fold].push(folds[fold].negatives.length);
    ownWins[groupOf[row]] += ownNegatives[groupOf[row]] / 2;
  }

  for (const run of tiedRuns(scores)) {
    for (const row of run) {
      foldOfGroup[groupOf[row]] = foldOf[row];
      if (!labels[row]) continue;
      folds[foldOf[row]].positives.push(groupOf[row]);
      countNegativesSoFar(row, folds[foldOf[row]].below);
    }
    for (const row of run) {
      if (labels[row]) continue;
      folds[foldOf[row]].negatives.push(groupOf[row]);
      ownNegatives[groupOf[row]]++;
    }
    for (const row of run) if (labels[row]) countNegativesSoFar(row, folds[foldOf[row]].notAbove);
  }
  return { folds, ownWins, foldOfGroup };
}

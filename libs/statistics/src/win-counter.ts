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
 * Sorts a column once, and returns a function that counts its wins on any resample in one pass.
 * Entry `a * FOLDS + b` is how often a positive of fold a outscores a negative of fold b, ties counting half.
 * Two copies of a group are not compared with each other: they would pass for two groups that happen to agree.
 * Each call overwrites the array that the last one returned.
 */
export function winCounter(scores: ArrayLike<number>, design: Design): (copies: Uint8Array) => Float64Array {
  const { groups, folds, credits, ownCredits } = ascend(scores, design);
  const wins = new Float64Array(FOLDS * FOLDS);
  return (copies) => {
    wins.fill(0);
    countWins(groups, folds, credits, ownCredits, copies, wins);
    return wins;
  };
}

/** Nearly all the time of an interval goes here, so the five folds' running counts are five variables. */
function countWins(
  groups: Int32Array,
  folds: Uint8Array,
  credits: Float64Array,
  ownCredits: Float64Array,
  copies: Uint8Array,
  wins: Float64Array,
): void {
  let below0 = 0, below1 = 0, below2 = 0, below3 = 0, below4 = 0; // prettier-ignore
  for (let step = 0; step < groups.length; step++) {
    const count = copies[groups[step]];
    const fold = folds[step];
    const credit = credits[step];
    if (credit > 0) {
      const weight = credit * count;
      const row = fold * 5;
      wins[row] += weight * below0;
      wins[row + 1] += weight * below1;
      wins[row + 2] += weight * below2;
      wins[row + 3] += weight * below3;
      wins[row + 4] += weight * below4;
      wins[row + fold] -= count * (count - 1) * ownCredits[step];
    } else if (fold === 0) below0 += count;
    else if (fold === 1) below1 += count;
    else if (fold === 2) below2 += count;
    else if (fold === 3) below3 += count;
    else below4 += count;
  }
}

/** A walk up a column, by step. */
interface Ascent {
  groups: Int32Array;
  folds: Uint8Array;
  /** What the row earns for each negative passed so far; 0 for a negative. */
  credits: Float64Array;
  /** What it earns from the negatives of its own group. */
  ownCredits: Float64Array;
}

/** A positive that ties with negatives comes twice, before and after them, for half the credit each time. */
function ascend(scores: ArrayLike<number>, { labels, groupOf, foldOf, groups }: Design): Ascent {
  const size = 2 * labels.length;
  const steps = {
    groups: new Int32Array(size),
    folds: new Uint8Array(size),
    credits: new Float64Array(size),
    ownCredits: new Float64Array(size),
  };
  const ownNegatives = new Float64Array(groups);
  let length = 0;

  function visit(row: number, credit: number): void {
    steps.groups[length] = groupOf[row];
    steps.folds[length] = foldOf[row];
    steps.credits[length] = credit;
    steps.ownCredits[length++] = credit * ownNegatives[groupOf[row]];
    if (credit === 0) ownNegatives[groupOf[row]]++;
  }

  for (const run of tiedRuns(scores)) {
    const hasNegative = run.some((row) => !labels[row]);
    for (const row of run) if (labels[row]) visit(row, hasNegative ? 0.5 : 1);
    if (!hasNegative) continue;
    for (const row of run) if (!labels[row]) visit(row, 0);
    for (const row of run) if (labels[row]) visit(row, 0.5);
  }
  return { ...steps, groups: steps.groups.subarray(0, length) };
}

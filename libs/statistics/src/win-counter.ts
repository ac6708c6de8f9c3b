import { FOLDS } from './folds.js';
import { kernelsWith } from './kernels.js';
import { tiedRuns } from './tied-runs.js';

/** Each row's label, group and fold. */
export interface Design {
  labels: readonly boolean[];
  groupOf: readonly number[];
  foldOf: readonly number[];
  groups: number;
}

/**
 * Entry `a * FOLDS + b` is how often a positive of fold a outscores a negative of fold b, ties counting half.
 * The next call overwrites it.
 */
export type OnWins = (sample: number, wins: Float64Array) => void;

// Samples that pass the kernel together: few enough that their counts stay in the processor's cache.
const BATCH = 32;
const STEP_FIELDS = 4;

/**
 * Makes the function that sorts a column once and counts its wins in every sample, which says how many copies of
 * each group it has. Two copies of a group are not compared with each other: they would pass for two groups that
 * happen to agree.
 */
export function winCounter(
  design: Design,
  samples: readonly Uint8Array[],
): (scores: ArrayLike<number>, onWins: OnWins) => void {
  const batches = Math.ceil(samples.length / BATCH);
  const batchLength = design.groups * BATCH;
  const { steps, copies, below, wins, countWins } = kernelsWith({
    steps: 2 * design.labels.length * STEP_FIELDS,
    copies: batches * batchLength,
    below: FOLDS * BATCH,
    wins: FOLDS * FOLDS * BATCH,
  });
  samples.forEach((counts, sample) => {
    const start = Math.floor(sample / BATCH) * batchLength + (sample % BATCH);
    counts.forEach((count, group) => (copies[start + group * BATCH] = count));
  });
  const ofSample = new Float64Array(FOLDS * FOLDS);

  return (scores, onWins) => {
    const length = ascend(scores, design, steps);
    for (let sample = 0; sample < samples.length; sample++) {
      const lane = sample % BATCH;
      if (lane === 0) {
        const batch = copies.subarray((sample / BATCH) * batchLength);
        countWins(steps.byteOffset, length, FOLDS, BATCH, batch.byteOffset, below.byteOffset, wins.byteOffset);
      }
      for (let entry = 0; entry < ofSample.length; entry++) ofSample[entry] = wins[entry * BATCH + lane];
      onWins(sample, ofSample);
    }
  };
}

/**
 * Writes a walk up the column, and returns its number of steps. A step is a row's group and fold, what it earns for
 * each negative passed so far (0 for a negative), and what it earns from the negatives of its own group.
 * A positive that ties with negatives comes twice, before and after them, for half the credit each time.
 */
function ascend(scores: ArrayLike<number>, { labels, groupOf, foldOf, groups }: Design, steps: Float64Array): number {
  const ownNegatives = new Float64Array(groups);
  let length = 0;

  function visit(row: number, credit: number): void {
    const group = groupOf[row];
    steps.set([group, foldOf[row], credit, credit * ownNegatives[group]], STEP_FIELDS * length++);
    if (credit === 0) ownNegatives[group]++;
  }

  for (const run of tiedRuns(scores)) {
    const hasNegative = run.some((row) => !labels[row]);
    for (const row of run) if (labels[row]) visit(row, hasNegative ? 0.5 : 1);
    if (!hasNegative) continue;
    for (const row of run) if (!labels[row]) visit(row, 0);
    for (const row of run) if (labels[row]) visit(row, 0.5);
  }
  return length;
}

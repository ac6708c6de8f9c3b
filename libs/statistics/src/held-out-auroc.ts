import { range, sum } from 'd3-array';
import { type Candidates, checkCandidates, numberGroups } from './candidates.js';
import { type Estimate, estimate } from './estimate.js';
import { dealFolds, FOLDS, joinTwins } from './folds.js';
import { resampleGroups } from './resample-groups.js';
import { winCounter } from './win-counter.js';

export interface HeldOutOptions {
  /** Default: 1,000. With 0, the interval is NaN. */
  resamples?: number;
  /** Of the folds and the resamples. Default: 0. */
  seed?: number;
  /** Pairs of groups that must share a fold: the second joins the first's. */
  twins?: readonly (readonly [number, number])[];
}

/** Every pair of folds, a fold with itself included. */
const SPLITS = range(FOLDS).flatMap((a) => range(a, FOLDS).map((b) => ({ a, b })));

/**
 * AUROC with the column chosen on other groups: leave-pair-out cross-validation, by folds.
 *
 * Each positive row meets each negative row once, on the column that does best in the folds that hold neither.
 * Columns that tie there are averaged. Scores of different columns never meet, and one column gives its plain AUROC.
 * A resample draws whole groups and chooses anew; the copies of a group stay in its fold.
 */
export function heldOutAuroc(candidates: Candidates, options: HeldOutOptions = {}): Estimate {
  const { resamples = 1000, seed = 0, twins = [] } = options;
  checkCandidates(candidates);
  const { columns, labels } = candidates;
  const { groupOf, count: groups } = numberGroups(candidates);
  const design = { labels, groupOf, groups, foldOf: joinTwins(dealFolds(candidates, seed), candidates, twins) };
  const samples = [new Uint8Array(groups).fill(1), ...resampleGroups(groups, resamples, seed)];

  const contests = samples.map(newContest);
  const countWins = winCounter(design, samples);
  for (const column of columns) countWins(column, (sample, wins) => enter(contests[sample], wins));

  // On a constant column every pair ties, so twice its wins is the number of pairs.
  const aurocs = new Float64Array(samples.length);
  countWins(new Float64Array(labels.length), (sample, ties) => {
    const { heldOutWins, leaders } = contests[sample];
    aurocs[sample] = sum(heldOutWins, (wins, split) => wins / leaders[split]) / (2 * sum(ties));
  });
  return estimate(aurocs[0], aurocs.slice(1));
}

/** For each split: the most wins so far in its training folds, how many columns have as many, and their wins held out. */
interface Contest {
  trainingWins: number[];
  leaders: number[];
  heldOutWins: number[];
}

function newContest(): Contest {
  const zeros = (): number[] => Array(SPLITS.length).fill(0);
  return { trainingWins: zeros(), leaders: zeros(), heldOutWins: zeros() };
}

/** [fold]: the wins in pairs that have a row in it. Scratch space for `enter`. */
const touching = new Float64Array(FOLDS);

function enter({ trainingWins, leaders, heldOutWins }: Contest, wins: Float64Array): void {
  let total = 0;
  for (let a = 0; a < FOLDS; a++) {
    let asPositive = 0;
    let asNegative = 0;
    for (let b = 0; b < FOLDS; b++) {
      asPositive += wins[a * FOLDS + b];
      asNegative += wins[b * FOLDS + a];
    }
    touching[a] = asPositive + asNegative - wins[a * FOLDS + a];
    total += asPositive;
  }
  for (let split = 0; split < SPLITS.length; split++) {
    const { a, b } = SPLITS[split];
    const heldOut = a === b ? wins[a * FOLDS + a] : wins[a * FOLDS + b] + wins[b * FOLDS + a];
    const training = a === b ? total - touching[a] : total - touching[a] - touching[b] + heldOut;
    if (training < trainingWins[split]) continue;
    if (training > trainingWins[split]) leaders[split] = heldOutWins[split] = 0;
    trainingWins[split] = training;
    leaders[split]++;
    heldOutWins[split] += heldOut;
  }
}

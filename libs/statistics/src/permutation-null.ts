import { groups, max, mean, quantile, range } from 'd3-array';
import { aurocOfRanks, positiveRows } from './auroc.js';
import { type Candidates, checkCandidates, numberGroups } from './candidates.js';
import { midranks } from './midranks.js';
import { type Random, seededRandom } from './random.js';

export interface PermutationOptions {
  /** Default: 1,000. */
  permutations?: number;
  /** Default: 0. */
  seed?: number;
}

/** What the best column's AUROC comes to when labels mean nothing. */
export interface PermutationNull {
  mean: number;
  /** The 95th percentile. */
  high: number;
  /** The share of permutations that do at least as well as the true labels, those counted as one of them. */
  p: number;
  draws: number[];
}

/**
 * Permutes the labels and chooses the best column anew, many times over.
 * Groups of one size trade their labels whole, and each shuffles them among its rows. So a right and a wrong answer
 * to one question swap labels at the toss of a coin, and rows that have no group are shuffled freely.
 */
export function permutationNull(
  candidates: Candidates,
  { permutations = 1000, seed = 0 }: PermutationOptions = {},
): PermutationNull {
  checkCandidates(candidates);
  if (!(permutations >= 1)) throw new RangeError(`Cannot make ${permutations} permutations. Ask for at least one.`);
  const { labels } = candidates;
  const ranks = candidates.columns.map(midranks);
  const best = (positives: number[]): number => max(ranks, (column) => aurocOfRanks(column, positives))!;

  const { groupOf } = numberGroups(candidates);
  const members = groups(range(labels.length), (row) => groupOf[row]).map(([, rows]) => rows);
  const sizes = groups(members, (rows) => rows.length).map(([, peers]) => ({
    peers,
    positiveCounts: peers.map((rows) => rows.filter((row) => labels[row]).length),
  }));

  const random = seededRandom('permutations', seed);
  const draws = range(permutations).map(() => best(drawPositives(sizes, random)));
  const observed = best(positiveRows(labels));
  const asGood = draws.filter((draw) => draw >= observed).length;
  return { mean: mean(draws)!, high: quantile(draws, 0.95)!, p: (asGood + 1) / (permutations + 1), draws };
}

function drawPositives(sizes: { peers: number[][]; positiveCounts: number[] }[], random: Random): number[] {
  const positives: number[] = [];
  for (const { peers, positiveCounts } of sizes) {
    random.shuffle(positiveCounts).forEach((wanted, peer) => {
      // Selection sampling: take each row with probability (still wanted) / (rows left).
      const rows = peers[peer];
      for (let place = 0; wanted > 0; place++) {
        if (random.next() * (rows.length - place) >= wanted) continue;
        positives.push(rows[place]);
        wanted--;
      }
    });
  }
  return positives;
}

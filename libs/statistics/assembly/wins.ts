// The loop where a bootstrap interval spends its time.
import { addProduct, get } from './memory';

/**
 * Walks up one column for an even number of resamples at once. A step is four numbers: its group, its fold, its
 * credit and its own group's credit (see win-counter.ts). `copies` is [group][resample], `below` is scratch space of
 * [fold][resample], and `wins` gets [fold of the positive][fold of the negative][resample].
 */
export function countWins(
  steps: usize,
  length: usize,
  folds: usize,
  resamples: usize,
  copies: usize,
  below: usize,
  wins: usize,
): void {
  const bytes = resamples * 8;
  memory.fill(below, 0, folds * bytes);
  memory.fill(wins, 0, folds * folds * bytes);
  for (let step = steps; step < steps + length * 32; step += 32) {
    const counts = copies + <usize>get(step, 0) * bytes;
    const fold = <usize>get(step, 1);
    const credit = f64x2.splat(get(step, 2));
    if (get(step, 2) == 0) {
      const passed = below + fold * bytes;
      for (let at: usize = 0; at < bytes; at += 16) {
        v128.store(passed + at, f64x2.add(v128.load(passed + at), v128.load(counts + at)));
      }
      continue;
    }

    const row = wins + fold * folds * bytes;
    const ownCredit = f64x2.splat(get(step, 3));
    for (let at: usize = 0; at < bytes; at += 16) {
      const count = v128.load(counts + at);
      const weight = f64x2.mul(credit, count);
      for (let other = at; other < folds * bytes; other += bytes) {
        v128.store(row + other, addProduct(v128.load(row + other), weight, v128.load(below + other)));
      }
      // Takes back what the group's copies earned from each other.
      const own = row + fold * bytes + at;
      v128.store(own, addProduct(v128.load(own), f64x2.mul(count, f64x2.sub(f64x2.splat(1), count)), ownCredit));
    }
  }
}

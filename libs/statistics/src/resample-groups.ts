import { seededRandom } from './random.js';

/** [resample][group]: how often each group is drawn when as many are drawn, with replacement, as there are. */
export function resampleGroups(groups: number, resamples: number, seed: number): Uint8Array[] {
  const random = seededRandom('bootstrap', seed);
  return Array.from({ length: resamples }, () => {
    const copies = new Uint8Array(groups);
    for (let draw = 0; draw < groups; draw++) copies[Math.floor(random.next() * groups)]++;
    return copies;
  });
}

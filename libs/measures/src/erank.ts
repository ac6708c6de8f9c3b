import { sum } from 'd3-array';
import { perLayer } from './measure.js';

/** Effective rank: the exponential of the entropy of H's singular values, scaled to sum to 1 (Roy and Vetterli 2007). */
export const erank = perLayer({
  title: 'erank',
  order: 5,
  optional: true,
  reads: ['eigenvalues'],
  tolerance: 1e-3,
  compute({ eigenvalues }) {
    // A square root would lift the rounding of a zero eigenvalue into sight.
    const rounding = eigenvalues.length * Number.EPSILON * eigenvalues.at(-1)!;
    const singular = eigenvalues.filter((value) => value > rounding).map(Math.sqrt);
    const total = sum(singular);
    return Math.exp(-sum(singular, (value) => (value / total) * Math.log(value / total)));
  },
});

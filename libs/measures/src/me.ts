import { matrixEntropy } from '@hallumetry/statistics';
import { perLayer } from './measure.js';

/** Matrix Entropy: the entropy of G's eigenvalues, scaled to sum to 1. */
export const me = perLayer({
  title: 'ME',
  order: 2,
  reads: ['eigenvalues'],
  tolerance: 1e-5,
  compute: ({ eigenvalues }) => matrixEntropy(eigenvalues),
});

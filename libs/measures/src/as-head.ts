import { headMeans } from './head-means.js';
import { perHead } from './measure.js';

/** Each head's Attention Score: the mean of its ln A[j,j] over tokens. AS is their mean. */
export const as_head = perHead({
  title: 'AS by head',
  order: 6,
  optional: true,
  reads: ['headDiagonal'],
  tolerance: 1e-4,
  compute: ({ headDiagonal }) => headMeans(headDiagonal),
});

import { attentionScore } from '@hallumetry/statistics';
import { perLayer } from './measure.js';

/** Attention Score: the mean of ln A[j,j] over heads and tokens. */
export const as = perLayer({
  title: 'AS',
  order: 3,
  reads: ['logDiagonal'],
  tolerance: 1e-5,
  compute: ({ logDiagonal }) => attentionScore(logDiagonal),
  terms: ({ logDiagonal, tokens }) => logDiagonal.map((value) => value / tokens),
});

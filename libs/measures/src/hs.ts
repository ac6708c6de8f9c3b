import { hiddenScore } from '@hallumetry/statistics';
import { perLayer } from './measure.js';

/** Hidden Score: the mean log eigenvalue of G. */
export const hs = perLayer({
  title: 'HS',
  order: 1,
  reads: ['determinantFactors'],
  tolerance: 1e-4,
  compute: ({ determinantFactors }) => hiddenScore(determinantFactors),
  whyUndefined: ({ tokens, width }) =>
    tokens > width
      ? `${tokens} tokens are more than the model's ${width} channels`
      : 'the hidden states are linearly dependent',
  terms: ({ pivots, tokens }) => pivots.map((pivot) => Math.log(pivot) / tokens),
});

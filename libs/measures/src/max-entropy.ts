import { max } from 'd3-array';
import { perPair } from './measure.js';

/** The largest entropy of the model's predictions, over the span's tokens in the response. */
export const max_entropy = perPair({
  title: 'largest entropy',
  order: 10,
  optional: true,
  reads: ['entropy'],
  tolerance: 1e-3,
  compute: ({ entropy }) => max(entropy) ?? null,
});

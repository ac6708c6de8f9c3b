import { mean } from 'd3-array';
import { perPair } from './measure.js';

/** The mean entropy of the model's predictions, over the span's tokens in the response. */
export const entropy = perPair({
  title: 'entropy',
  order: 9,
  optional: true,
  reads: ['entropy'],
  tolerance: 1e-3,
  compute: ({ entropy }) => mean(entropy) ?? null,
});

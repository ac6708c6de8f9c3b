import { sum } from 'd3-array';
import { perPair } from './measure.js';

/** The response's negative log-likelihood, in nats. */
export const nll = perPair({
  title: 'nll',
  order: 4,
  reads: ['logProb'],
  tolerance: 1e-3,
  compute: ({ logProb }) => sum(logProb, (value) => -value),
  terms: ({ logProb }) => logProb.map((value) => -value),
});

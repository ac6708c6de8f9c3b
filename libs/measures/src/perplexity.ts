import { mean } from 'd3-array';
import { perPair } from './measure.js';

/** exp of the mean −ln p, over the span's tokens in the response. */
export const perplexity = perPair({
  title: 'perplexity',
  order: 8,
  optional: true,
  reads: ['spanLogProb'],
  tolerance: 1e-2,
  compute: ({ spanLogProb }) => (spanLogProb.length > 0 ? Math.exp(-mean(spanLogProb)!) : null),
});

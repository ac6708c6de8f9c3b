import { headMeans } from './head-means.js';
import { perHead } from './measure.js';

/** Each head's mean share of attention on the prompt, after Lookback Lens (Chuang et al. 2024). */
export const lookback = perHead({
  title: 'lookback',
  order: 7,
  optional: true,
  reads: ['promptShare'],
  tolerance: 1e-4,
  compute: ({ promptShare }) => headMeans(promptShare),
});

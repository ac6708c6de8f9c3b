export { type Distribution, offsets, standard, STANDARD_OFFSETS } from './distributions.js';
export { zScore } from './z-score.js';
export { type Neighbours, perturbText } from './perturb-text.js';

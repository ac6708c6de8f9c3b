export { type Random, seededRandom } from './random.js';
export { auroc } from './auroc.js';
export { type BestColumn, bestColumn } from './best-column.js';
export type { Candidates } from './candidates.js';
export { average, difference, type Estimate, estimate } from './estimate.js';
export { dealFolds, FOLDS } from './folds.js';
export { heldOutAuroc, type HeldOutOptions } from './held-out-auroc.js';
export { type PermutationNull, permutationNull, type PermutationOptions } from './permutation-null.js';

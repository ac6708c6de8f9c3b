export { type Fit, fitDetector } from './fit.js';
export { listLabels } from './labels.js';
export { type Reset, resetThreshold } from './reset.js';
export { loadDetector, type LoadedDetector } from './stored.js';
export * from './titles.js';
export type * from './types.js';
export * from './verdict.js';

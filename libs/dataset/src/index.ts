export * from './types.js';
export { MAX_QUESTIONS } from './domains.js';
export { DEFAULT_QUESTIONS, examples, SEED, withAnswer } from './examples.js';

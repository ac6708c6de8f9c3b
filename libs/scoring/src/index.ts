export type { Digests, DownloadProgress, Message, Pair, Prompt } from '@hallumetry/internals';
export { SPANS, type Span } from '@hallumetry/measures';
export * from './types.js';
export { formatDuration, type ProgressLine, progressLine } from './progress-line.js';
export { DEFAULT_MODEL, DEVICES } from '@hallumetry/internals';
export { lengthOf, MAX_CHARACTERS, MAX_TOKENS } from './encode.js';
export { openScorer } from './scorer.js';

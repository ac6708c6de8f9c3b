export type { Digests, DownloadProgress, Message, Pair, Prompt } from '@hallumetry/internals';
export { SPANS, type Span } from '@hallumetry/measures';
export * from './types.js';
export { type CacheUsage, clearCache, describeCache } from './cache-folder.js';
export { formatDuration, type ProgressLine, progressLine } from './progress-line.js';
export { DEFAULT_MODEL, DEVICES, surveyDevices } from '@hallumetry/internals';
export { lengthOf, MAX_CHARACTERS, MAX_TOKENS } from './encode.js';
export { requireStatistics } from './settings.js';
export { holdModel, openScorer } from './scorer.js';

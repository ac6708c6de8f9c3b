export type { Digests, DownloadProgress, Message, Pair } from '@hallumetry/internals';
export * from './types.js';
export { formatDuration, type ProgressLine, progressLine } from './progress-line.js';

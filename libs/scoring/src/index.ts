export type { Digests, DownloadProgress, Message, Pair } from '@hallumetry/internals';
export * from './types.js';

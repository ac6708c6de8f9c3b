export type { Architecture } from './architecture.js';
export type { Checkpoint, CheckpointOptions, Digests, DownloadProgress, Message, Pair, Sequence } from './types.js';

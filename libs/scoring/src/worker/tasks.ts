import type { Architecture, Placement, Weights } from '@hallumetry/internals';
import type { Settings } from '../settings.js';
import { generateChunk } from './generate-chunk.js';
import { internalsChunk } from './internals-chunk.js';
import { scoreChunk } from './score-chunk.js';
import { tokenShares } from './token-shares.js';

export const tasks = { scoreChunk, generateChunk, internalsChunk, tokenShares };

export type TaskName = keyof typeof tasks;
export type TaskInput<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>;

export interface WorkerSetup {
  model: Architecture;
  weights: Weights;
  settings: Settings;
  placement: Placement;
}

export type Request =
  /** `stop` is shared memory: a busy worker reads no messages. */
  { task: TaskName; input: unknown; stop: Int32Array } | { task: 'close' };

export type Reply = { fraction: number } | { result: unknown } | { error: Error };

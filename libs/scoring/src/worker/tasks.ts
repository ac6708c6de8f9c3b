import type { Architecture, Placement, Residency, Weights } from '@hallumetry/internals';
import { generateChunk } from './generate-chunk.js';
import { internalsChunk } from './internals-chunk.js';
import { type LayerToMeasure, measureHandedLayer } from './measure-layer.js';
import { scoreChunk } from './score-chunk.js';
import { tokenShares } from './token-shares.js';

export const tasks = {
  scoreChunk,
  generateChunk,
  internalsChunk,
  tokenShares,
  measureHandedLayer,
  nothing: (): void => {},
};

export type TaskName = keyof typeof tasks;
export type TaskInput<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>;

export interface WorkerSetup {
  model: Architecture;
  /** Absent for a worker that only measures. */
  engine?: { weights: Weights; placement: Placement; residency: Residency };
}

export type Request =
  /** `stop` is shared memory: a busy worker reads no messages. */
  { task: TaskName; input: unknown; stop: Int32Array; keepWeights: boolean } | { task: 'close' };

export type Reply = { fraction: number } | { layer: LayerToMeasure } | { result: unknown } | { error: Error };

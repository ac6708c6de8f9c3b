import type { Architecture, Engine } from '@hallumetry/internals';
import type { LayerToMeasure } from './measure-layer.js';

/** What a worker gives each of its tasks. */
export interface TaskContext {
  model: Architecture;
  engine: Engine;
  /** Throws once the caller has given up on the task. */
  checkStop(): void;
  /** Tells the caller what fraction of the task is done. */
  report(fraction: number): void;
  /** Gives a layer to the caller, to be measured on another thread. */
  handOver(layer: LayerToMeasure): void;
}

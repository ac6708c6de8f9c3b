import type { Architecture, Engine } from '@hallumetry/internals';
import type { Settings } from '../settings.js';

/** What a worker gives each of its tasks. */
export interface TaskContext {
  model: Architecture;
  settings: Settings;
  engine: Engine;
  /** Throws once the caller has given up on the task. */
  checkStop(): void;
  /** Tells the caller what fraction of the task is done. */
  report(fraction: number): void;
}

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

/** A broken checkpoint must not pass for a score. */
export function finite(value: number): number {
  if (Number.isFinite(value)) return value;
  throw new Error('The model computed a value that is not finite. Its weights may be damaged: download them again.');
}

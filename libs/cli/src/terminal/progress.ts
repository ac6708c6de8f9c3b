import { progressLine } from '@hallumetry/scoring';
import type { Progress } from '../types.js';
import { tell } from './messages.js';

export interface ProgressDisplay {
  update(progress: Progress): void;
  /** Ends the line, so that something else can be printed. */
  end(): void;
}

/** Shows downloads, the device and the rows done on standard error. */
export function progressDisplay(): ProgressDisplay {
  let current: { stage: string; line: ReturnType<typeof progressLine> } | undefined;
  const end = (): void => {
    current?.line.end();
    current = undefined;
  };
  const update = (progress: Progress): void => {
    if (current?.stage !== progress.stage) end();
    if (progress.stage === 'ready') return tell(`Running ${progress.model} on ${progress.device}.`);
    current ??= { stage: progress.stage, line: progressLine(progress.stage === 'score' ? 'Scoring' : 'Downloading') };
    current.line.update(progress);
  };
  return { update, end };
}

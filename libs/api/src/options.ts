import { type LoadedDetector, loadDetector } from '@hallumetry/detector';
import { type Normalization, renderingOf } from '@hallumetry/formats';
import { DEFAULT_MEASURES, type MeasureName } from '@hallumetry/measures';
import { openScorer, type Scorer, type ScorerOptions } from '@hallumetry/scoring';
import type { ReadOptions } from '@hallumetry/tables';
import { normalizationOf } from './rows/task.js';
import type { FieldOptions, Progress, ScoreOptions } from './types.js';
import { withDetector } from './with-detector.js';

/** A call's options, checked and with every default filled in. Nothing past this file reads the options themselves. */
export interface Job {
  scorer: ScorerOptions & { statistics: readonly MeasureName[] };
  /** Opens the model for this call alone, unless the call is a handle's. */
  open(options: ScorerOptions): Promise<Scorer>;
  read: ReadOptions;
  fields: FieldOptions;
  normalization: Normalization | null;
  detector?: LoadedDetector;
  signal?: AbortSignal;
  report(progress: Progress): void;
}

export function resolveOptions(options: ScoreOptions, open: Job['open'] = openScorer): Job {
  const { model, device, memory, span, layers, statistics = DEFAULT_MEASURES, cache, signal, onProgress } = options;
  const { format, table, encoding, promptField, responseField, contextField, answerField } = options;
  const { normalize = Boolean(options.offsets || options.everyOccurrence) } = options;
  const job: Job = {
    scorer: { model, device, memory, span, layers, statistics, cache, signal, rendering: renderingOf(options) },
    open,
    read: { format, table, encoding, signal },
    fields: { promptField, responseField, contextField, answerField },
    normalization: normalize ? normalizationOf(options) : null,
    signal,
    report: (progress) => onProgress?.(progress),
  };
  return options.detector ? withDetector(job, loadDetector(options.detector), options) : job;
}

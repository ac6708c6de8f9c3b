import { isDeepStrictEqual } from 'node:util';
import { type LoadedDetector, loadDetector } from '@hallumetry/detector';
import { modelFor, type Normalization, renderingOf, UsageError } from '@hallumetry/formats';
import { DEFAULT_MEASURES, type MeasureName, measureOf } from '@hallumetry/measures';
import type { ScorerOptions } from '@hallumetry/scoring';
import type { ReadOptions } from '@hallumetry/tables';
import { normalizationOf } from './rows/task.js';
import type { FieldOptions, Progress, ScoreOptions } from './types.js';

/** A call's options, checked and with every default filled in. Nothing past this file reads the options themselves. */
export interface Job {
  scorer: ScorerOptions & { statistics: readonly MeasureName[] };
  read: ReadOptions;
  fields: FieldOptions;
  normalization: Normalization | null;
  detector?: LoadedDetector;
  signal?: AbortSignal;
  report(progress: Progress): void;
}

export function resolveOptions(options: ScoreOptions): Job {
  const { model, device, span, layers, statistics = DEFAULT_MEASURES, cache, signal, onProgress } = options;
  const { format, encoding, promptField, responseField, contextField, answerField } = options;
  const { normalize = Boolean(options.offsets || options.everyOccurrence) } = options;
  const job: Job = {
    scorer: { model, device, span, layers, statistics, cache, signal, rendering: renderingOf(options) },
    read: { format, encoding, signal },
    fields: { promptField, responseField, contextField, answerField },
    normalization: normalize ? normalizationOf(options) : null,
    signal,
    report: (progress) => onProgress?.(progress),
  };
  return options.detector ? forDetector(job, loadDetector(options.detector), options) : job;
}

/** The job that computes a detector's score and, unless more is asked for, nothing else. */
function forDetector(job: Job, detector: LoadedDetector, given: ScoreOptions): Job {
  const { setup, score, layer } = detector;
  if (given.span && given.span !== setup.span) {
    throw new UsageError(
      `The detector was made for span "${setup.span}", not "${given.span}". Leave out --span, or calibrate again.`,
    );
  }
  const { offsets = setup.normalization?.offsets, everyOccurrence = setup.normalization?.everyOccurrence } = given;
  if (setup.normalization && !isDeepStrictEqual(normalizationOf({ offsets, everyOccurrence }), setup.normalization)) {
    throw new UsageError(
      'The detector was made with other perturbations. Leave out --offsets and --every-occurrence, or calibrate again.',
    );
  }
  const scorer = {
    ...job.scorer,
    ...modelFor({ kind: 'detector', setup }, given),
    span: setup.span,
    statistics: including(given.statistics, measureOf(score)),
    layers: layer === null ? given.layers : including(given.layers, layer),
  };
  return { ...job, scorer, detector, normalization: setup.normalization ?? job.normalization };
}

function including<T>(asked: readonly T[] = [], needed: T): T[] {
  return [...new Set([...asked, needed])];
}

import { isDeepStrictEqual } from 'node:util';
import { parseLayers } from '../layers.js';
import { normalizationOf } from '../rows/task.js';
import type { Detector, Digests, ScoredRow, ScoreOptions, Scores, Setup, Statistic } from '../types.js';
import { UsageError } from '../usage-error.js';

/** The options that compute a detector's score and, unless more is asked for, nothing else. */
export function optionsFor({ setup, score, layer }: Detector, given: ScoreOptions): ScoreOptions {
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
  return {
    ...given,
    model: given.model ?? modelOf(setup),
    span: setup.span,
    statistics: including(given.statistics, score.replace('_norm', '') as Statistic),
    layers: layer === null ? given.layers : including(given.layers, layer),
    ...(setup.normalization && { normalize: true, ...setup.normalization }),
  };
}

function modelOf({ model, revision }: Setup): string {
  if (revision !== null) return `${model}@${revision}`;
  throw new UsageError(`The detector was made with a model in a folder named ${model}. Pass its path as --model.`);
}

function including<T>(asked: readonly T[] = [], needed: T): T[] {
  return [...new Set([...asked, needed])];
}

/** Throws unless the model is the detector's, by content rather than by name. */
export function checkSetup(detector: Detector, { model, digests }: Setup): void {
  const parts = Object.keys(digests) as (keyof Digests)[];
  const changed = parts.filter((part) => digests[part] !== detector.setup.digests[part]);
  if (changed.length === 0) return;
  throw new UsageError(
    `The detector was made for ${detector.setup.model}, and the model given (${model}) differs in its ${changed.join(', ')}. Pass that model with --model, or calibrate again.`,
  );
}

/** A model that lacks the detector's layer fails to open before its digests can be compared. */
export function inTermsOf({ setup, layer }: Detector, error: Error): Error {
  if (!error.message.includes(`no layer ${layer}.`)) return error;
  return new UsageError(
    `The detector was made for ${setup.model}, and the model given lacks its layer ${layer}. Pass that model with --model, or calibrate again.`,
  );
}

/** A row's risk and flag; null if its score is undefined. */
export function verdict(detector: Detector, scores: Scores, layers: string): Pick<ScoredRow, 'risk' | 'flag'> {
  const { score, layer, direction, threshold, quantiles } = detector;
  const values = scores[score];
  const value = Array.isArray(values) ? values[parseLayers(layers).indexOf(layer!)] : values;
  if (value == null) return { risk: null, flag: null };
  const isPast = (mark: number): boolean => (direction === 'higher' ? value > mark : value < mark);
  return { risk: quantiles.filter(isPast).length / quantiles.length, flag: isPast(threshold) };
}

import { directionOf, type LoadedDetector, loadDetector } from '@hallumetry/detector';
import {
  contrastsReading,
  DEFAULT_MEASURES,
  HIDDEN_STATE,
  scoreNames,
  STATISTIC_NAMES,
  type StatisticName,
} from '@hallumetry/measures';
import { option, UsageError } from '@hallumetry/messages';
import { normalizationOf, passFor, type Reading } from '@hallumetry/rows';
import { statePlaceOf } from '@hallumetry/rows/calls';
import {
  NoSuchLayer,
  openReporting,
  type Opener,
  requireStatistics,
  type Scorer,
  type ScorerOptions,
} from '@hallumetry/scoring';
import { type Normalization, renderingOf } from '@hallumetry/setup';
import type { Progress, ScoreOptions } from './types.js';
import { withDetector } from './with-detector.js';

/** A call's options, checked and with every default filled in. */
export interface Plan extends Reading {
  normalization: Normalization | null;
  statistics: readonly StatisticName[];
  /** The fields that are added to each row. */
  added: string[];
  detector?: LoadedDetector;
  scorer: ScorerOptions;
  /** Opens the model for this call alone, unless the call is a handle's. */
  open(): Promise<Scorer>;
  signal?: AbortSignal;
  report(progress: Progress): void;
}

export function planOf(given: ScoreOptions, opener?: Opener, call?: 'check' | 'internals'): Plan {
  if (given.statistics) requireStatistics(given.statistics, STATISTIC_NAMES);
  const detector = given.detector ? loadDetector(given.detector) : undefined;
  const options: ReturnType<typeof withDetector> = detector ? withDetector(given, detector) : given;
  const { model, device, precision, memory, span, layers, cache, signal, statistics = DEFAULT_MEASURES } = options;

  const [ofNeighbours] = contrastsReading('neighbours', statistics);
  const { normalize = Boolean(options.offsets || options.everyOccurrence || ofNeighbours) } = options;
  const {
    normalization = normalize ? normalizationOf(options.offsets, options.everyOccurrence) : null,
    rendering = renderingOf(options),
  } = options;
  if (ofNeighbours && !normalization) {
    throw new UsageError(
      `"${ofNeighbours}" compares a response with its perturbations. Leave ${option('normalize')} on.`,
    );
  }
  const [ofContext] = contrastsReading('withoutContext', statistics);
  const needsContext = ofContext ? `"${ofContext}" needs a context.` : options.needsContext;
  checkSideFields(options, needsContext);

  const callState = detector?.setup.callState;
  const bySentence = Boolean(detector?.grounding ?? (call === 'check' && detector?.sentences));
  // A hidden state that only the detector asked for stays out of the rows.
  const shown = statistics.filter((name) => name !== HIDDEN_STATE || given.statistics?.includes(name));
  const scorer = {
    model,
    device,
    precision,
    memory,
    span,
    layers,
    cache,
    signal,
    rendering,
    ...passFor(statistics, callState && statePlaceOf(callState)),
    ...(call === 'internals' && { cache: false, readsInternals: true }),
  };
  const report: Plan['report'] = (progress) => given.onProgress?.(progress);
  return {
    read: options,
    fields: { ...options, needsContext },
    normalization,
    span,
    statistics,
    bySentence,
    grounding: detector?.grounding && { statistics: given.statistics ?? [], along: directionOf(detector.grounding) },
    asCalls: callState !== undefined,
    added: [
      ...scoreNames(shown, normalization !== null),
      ...(detector ? ['risk', 'flag'] : []),
      ...(bySentence ? ['basis', 'sentences'] : []),
    ],
    detector,
    scorer,
    open: () =>
      openReporting(scorer, report, opener).catch((error) => {
        // A model that lacks the detector's layer fails to open before its digests can be compared.
        if (!detector || !(error instanceof NoSuchLayer) || given.layers?.includes(error.layer)) throw error;
        throw new UsageError(
          `The detector was made for ${detector.setup.model}, and the model given lacks its layer ${error.layer}. Pass that model as ${option('model')}, or calibrate again.`,
        );
      }),
    signal,
    report,
  };
}

function checkSideFields(options: ScoreOptions, needsContext?: string): void {
  for (const part of ['context', 'system'] as const) {
    if (typeof (options[part] ?? true) !== 'boolean' || (options[part] === false && options[`${part}Field`])) {
      throw new UsageError(`Name the field with ${option(`${part}Field`)}, or read none with ${option(part, false)}.`);
    }
  }
  if (needsContext && options.context === false)
    throw new UsageError(`${needsContext} Leave out ${option('context', false)}.`);
}

import { parseLayers, type ScoredWith } from '@hallumetry/formats';
import { type AnyValue, valueOf } from '@hallumetry/measures';
import type { Detector } from './types.js';

interface Verdict {
  risk: number | null;
  flag: boolean | null;
}

const UNLIKE_CALIBRATION = {
  offsets:
    'The row is not judged: it brings its own "perturbations", and the detector was calibrated on offsets. Remove them, or calibrate on such rows.',
  rows: 'The row is not judged: the detector was calibrated on rows that bring their own "perturbations". Give the row some, or calibrate on such rows.',
};

/** A row's verdict, unless its z-scores are among another kind of neighbours than the detector's. Adds to `warnings`. */
export function rowVerdict(detector: Detector, scores: object, scoredWith: ScoredWith, warnings: string[]): Verdict {
  const calibrated = detector.setup.perturbations;
  if (!calibrated || calibrated === 'both' || (scoredWith.perturbations ?? calibrated) === calibrated) {
    return verdict(detector, scores, scoredWith.layers!);
  }
  warnings.push(UNLIKE_CALIBRATION[calibrated]);
  return { risk: null, flag: null };
}

/** A row's risk and flag; null if its score is undefined. */
export function verdict(detector: Detector, scores: object, layers: string): Verdict {
  const { score, layer, head, direction, threshold, quantiles } = detector;
  const values = valueOf(scores, score) as AnyValue | undefined;
  const atLayer = Array.isArray(values) ? values[parseLayers(layers).indexOf(layer!)] : values;
  const value = Array.isArray(atLayer) ? atLayer[head!] : atLayer;
  if (value == null) return { risk: null, flag: null };
  const isPast = (mark: number): boolean => (direction === 'higher' ? value > mark : value < mark);
  return { risk: quantiles.filter(isPast).length / quantiles.length, flag: isPast(threshold) };
}

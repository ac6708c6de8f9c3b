import { parseLayers } from '@hallumetry/formats';
import { valueOf } from '@hallumetry/measures';
import type { Detector } from './types.js';

/** A row's risk and flag; null if its score is undefined. */
export function verdict(
  detector: Detector,
  scores: object,
  layers: string,
): { risk: number | null; flag: boolean | null } {
  const { score, layer, direction, threshold, quantiles } = detector;
  const values = valueOf(scores, score);
  const value = Array.isArray(values) ? values[parseLayers(layers).indexOf(layer!)] : values;
  if (value == null) return { risk: null, flag: null };
  const isPast = (mark: number): boolean => (direction === 'higher' ? value > mark : value < mark);
  return { risk: quantiles.filter(isPast).length / quantiles.length, flag: isPast(threshold) };
}

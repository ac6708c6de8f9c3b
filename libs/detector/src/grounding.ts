import { sigmoid } from '@hallumetry/statistics';
import { max } from 'd3-array';
import type { Basis, Detector, Grounding } from './types.js';

export const directionOf = ({ layers, weights }: Grounding): Pick<Grounding, 'layers' | 'weights'> => ({
  layers,
  weights,
});

/** For each sentence, the risk of its riskiest word, from all words' projections in order. With none, there are none. */
export function unsupportedRisks({ bias }: Grounding, projections: number[], words: unknown[][]): number[] {
  const left = [...projections];
  return left.length > 0 ? words.map(({ length }) => sigmoid(bias + max(left.splice(0, length))!)) : [];
}

export function thresholdOn({ threshold, grounding }: Detector, basis?: Basis): number {
  return grounding && basis === 'context' ? grounding.threshold : threshold;
}

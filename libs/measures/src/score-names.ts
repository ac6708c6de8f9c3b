import { MEASURE_NAMES, type MeasureName, measures } from './measures.js';

/** A field of a scored row. */
export type ScoreName = MeasureName | `${MeasureName}_norm`;

export function scoreNames(names: readonly MeasureName[], normalized: boolean): ScoreName[] {
  return [...names, ...(normalized ? names.map((name) => `${name}_norm` as const) : [])];
}

export const SCORE_NAMES: readonly ScoreName[] = scoreNames(MEASURE_NAMES, true);

export function isNormalized(score: string): boolean {
  return score.endsWith('_norm');
}

export function measureOf(score: ScoreName): MeasureName {
  return score.replace(/_norm$/, '') as MeasureName;
}

export function hasLayers(score: ScoreName): boolean {
  return measures[measureOf(score)].per !== 'pair';
}

export function hasHeads(score: ScoreName): boolean {
  return measures[measureOf(score)].per === 'head';
}

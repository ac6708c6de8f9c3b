import { GEOMETRY, length, type Measure, neighbourOdds, normalized, raw, type Statistic } from './measures.js';

/** A measure, with the two names that tables give it. */
export interface Score {
  statistic: Statistic | 'tokens';
  form: 'raw' | 'normalized' | 'odds';
  measure: Measure;
}

export const RAW_GEOMETRY: readonly Score[] = GEOMETRY.map((statistic) => ({
  statistic,
  form: 'raw',
  measure: raw[statistic],
}));

export const NORMALIZED_GEOMETRY: readonly Score[] = GEOMETRY.map((statistic) => ({
  statistic,
  form: 'normalized',
  measure: normalized[statistic],
}));

/** The model's own probabilities: what geometry has to beat. */
export const LIKELIHOODS: readonly Score[] = [
  { statistic: 'nll', form: 'raw', measure: raw.nll },
  { statistic: 'nll', form: 'normalized', measure: normalized.nll },
  { statistic: 'nll', form: 'odds', measure: neighbourOdds },
];

export const EVERY_SCORE: readonly Score[] = [
  ...RAW_GEOMETRY,
  ...NORMALIZED_GEOMETRY,
  ...LIKELIHOODS,
  { statistic: 'tokens', form: 'raw', measure: length },
];

/** Such as `normalized HS` or `nll odds`. */
export function scoreName({ statistic, form }: { statistic: string; form: string }): string {
  if (statistic === 'tokens') return 'token count';
  return form === 'odds' ? 'nll odds' : `${form} ${statisticName(statistic)}`;
}

export function statisticName(statistic: string): string {
  return GEOMETRY.some((name) => name === statistic) ? statistic.toUpperCase() : statistic;
}

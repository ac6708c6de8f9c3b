import { quantile, sum } from 'd3-array';

/** A figure with its 95% percentile bootstrap interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  /** The figure on each resample; NaN where a resample lacks a class. */
  draws: Float64Array;
}

/** An estimate without its draws, as it is stored. */
export function interval({ value, low, high }: Estimate): Omit<Estimate, 'draws'> {
  return { value, low, high };
}

/** The interval is widened to hold the figure where it would not. With no usable draw, it is NaN. */
export function estimate(value: number, draws: Float64Array): Estimate {
  const low = Math.min(value, quantile(draws, 0.025) ?? NaN);
  const high = Math.max(value, quantile(draws, 0.975) ?? NaN);
  return { value, low, high, draws };
}

/** `a − b`, resample by resample. Estimates made with the same groups and seed share their resamples. */
export function difference(a: Estimate, b: Estimate): Estimate {
  return combine([a, b], ([first, second]) => first - second);
}

/** The mean of several estimates, resample by resample. */
export function average(estimates: readonly Estimate[]): Estimate {
  return combine(estimates, (values) => (values.some(Number.isNaN) ? NaN : sum(values) / values.length));
}

function combine(estimates: readonly Estimate[], formula: (values: number[]) => number): Estimate {
  if (new Set(estimates.map(({ draws }) => draws.length)).size !== 1) {
    throw new RangeError('Estimates combine resample by resample. Give one or more, with equally many resamples.');
  }
  return estimate(
    formula(estimates.map(({ value }) => value)),
    estimates[0].draws.map((_, resample) => formula(estimates.map(({ draws }) => draws[resample]))),
  );
}

import { max, mean } from 'd3-array';

/** A σ this small beside the values is float64 rounding; distinct float32 scores differ by 2⁻²⁴ or more. */
const ROUNDING = 2 ** -40;

/**
 * (value − μ) / σ, with μ and σ the mean and population standard deviation of the neighbours' scores.
 * Null where that is undefined: fewer than two neighbours, σ = 0, or a score that is itself undefined.
 */
export function zScore(value: number | null, neighbours: readonly (number | null)[]): number | null {
  if (!isDefined(value) || neighbours.length < 2 || !neighbours.every(isDefined)) return null;
  const centre = mean(neighbours)!;
  const spread = Math.sqrt(mean(neighbours, (score) => (score - centre) ** 2)!);
  return spread > ROUNDING * max(neighbours, Math.abs)! ? (value - centre) / spread : null;
}

function isDefined(score: number | null): score is number {
  return Number.isFinite(score);
}

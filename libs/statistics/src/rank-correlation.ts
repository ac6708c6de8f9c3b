import { midranks } from './midranks.js';
import { dot } from './probe/products.js';

/** Spearman's correlation. NaN if either side is constant. */
export function rankCorrelation(one: ArrayLike<number>, other: ArrayLike<number>): number {
  const [x, y] = [one, other].map((values) => midranks(values).map((rank) => rank - (values.length + 1) / 2));
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

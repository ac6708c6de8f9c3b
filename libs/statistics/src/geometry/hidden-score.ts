import { sum } from 'd3-array';

/**
 * The mean log eigenvalue of a Gram matrix (Sriramanan et al. 2024), from its eigenvalues or its Cholesky pivots.
 * Null if the matrix is singular to working precision.
 */
export function hiddenScore(spectrum: Float64Array): number | null {
  const floor = spectrum.length * Number.EPSILON * spectrum.reduce((a, b) => Math.max(a, b));
  if (!spectrum.every((value) => value > floor)) return null;
  return sum(spectrum, (value) => Math.log(value)) / spectrum.length;
}

import { sum } from 'd3-array';

/** Shannon entropy, in nats, of a Gram matrix's spectrum scaled to sum to 1 (Skean et al. 2025). */
export function matrixEntropy(eigenvalues: Float64Array): number {
  const trace = sum(eigenvalues);
  return sum(eigenvalues, (value) => -xLogX(value / trace));
}

/** Rounding can leave a zero eigenvalue slightly negative. */
function xLogX(x: number): number {
  return x > 0 ? x * Math.log(x) : 0;
}

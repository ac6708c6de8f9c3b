import { rowStart } from './triangle.js';

/**
 * Extends the lower Cholesky factor of a Gram matrix from `known` rows to `size`, and returns every pivot: each
 * token's squared distance from the span of those before it. The pivots have the same product as the eigenvalues.
 */
export function choleskyPivots(gram: Float64Array, size: number, factor: Float64Array, known = 0): Float64Array {
  for (let i = known; i < size; i++) {
    const row = rowStart(i);
    for (let j = 0; j <= i; j++) {
      const other = rowStart(j);
      let rest = gram[row + j];
      for (let k = 0; k < j; k++) rest -= factor[row + k] * factor[other + k];
      factor[row + j] = j < i ? rest / factor[other + j] : Math.sqrt(rest);
    }
  }
  return new Float64Array(size).map((_, i) => factor[rowStart(i) + i] ** 2);
}

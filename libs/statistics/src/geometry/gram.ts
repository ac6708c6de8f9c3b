import { kernelsWith } from '../kernels.js';

/** The Gram matrix, in float64, of a list of vectors. Replacing the list's end costs only the new rows. */
export interface Gram {
  /** Keeps the first `kept` vectors and puts these after them. */
  update(kept: number, vectors: ArrayLike<number>[]): void;
  /** [vector][vector]. */
  rows(): Float64Array[];
  /** Ascending. */
  eigenvalues(): Float64Array;
  /**
   * Cholesky's pivots: each vector's squared distance from the span of those before it. They have the same product
   * as the eigenvalues, at a fraction of the cost. Past a dependent vector they mean nothing.
   */
  pivots(): Float64Array;
}

/** Where a row begins in a lower triangle that is stored row after row. */
const rowStart = (row: number): number => (row * (row + 1)) / 2;

/** For at most `capacity` vectors of at most `width` entries; a shorter vector ends in zeros. */
export function createGram(capacity: number, width: number): Gram {
  // The kernels take entries in twos and vectors in fours.
  const stride = width + (width % 2);
  const triangle = rowStart(capacity + 1);
  const { vectors, gram, factor, copy, diagonal, squaredOff, scratch, ...kernels } = kernelsWith({
    vectors: (capacity + 3) * stride,
    gram: triangle,
    factor: triangle,
    copy: triangle,
    diagonal: capacity,
    squaredOff: capacity,
    scratch: 4 * (capacity + 1),
  });
  let size = 0;
  let factored = 0;

  return {
    update(kept, added) {
      if (kept > size || kept + added.length > capacity || added.some(({ length }) => length > width)) {
        throw new RangeError(`This Gram matrix has ${size} of at most ${capacity} vectors of ${width} entries.`);
      }
      size = kept + added.length;
      factored = Math.min(factored, kept);
      added.forEach((vector, i) => {
        const start = (kept + i) * stride;
        vectors.set(vector, start);
        vectors.fill(0, start + vector.length, start + stride);
      });
      kernels.gramRows(vectors.byteOffset, stride, gram.byteOffset, kept, size);
    },
    rows: () =>
      Array.from({ length: size }, (_, i) =>
        new Float64Array(size).map((_, j) => gram[rowStart(Math.max(i, j)) + Math.min(i, j)]),
      ),
    eigenvalues() {
      if (size === 0) return new Float64Array();
      copy.set(gram.subarray(0, rowStart(size)));
      kernels.tridiagonalize(copy.byteOffset, size, diagonal.byteOffset, squaredOff.byteOffset, scratch.byteOffset);
      const converged = kernels.tridiagonalEigenvalues(diagonal.byteOffset, squaredOff.byteOffset, size);
      if (!converged) throw new RangeError('The eigenvalues did not converge.');
      return diagonal.slice(0, size).sort();
    },
    pivots() {
      kernels.choleskyRows(gram.byteOffset, factor.byteOffset, factored, size);
      factored = size;
      return new Float64Array(size).map((_, i) => factor[rowStart(i) + i] ** 2);
    },
  };
}

/** H·Hᵀ, for the rows of H. */
export function gramOf(rows: ArrayLike<number>[]): Gram {
  const gram = createGram(rows.length, rows[0]?.length ?? 0);
  gram.update(0, rows);
  return gram;
}

import { commonPrefix, type DotProducts } from '@hallumetry/internals';
import { rowStart } from '@hallumetry/statistics';
import { finite } from './context.js';

export interface Gram {
  /** The lower triangle of H·Hᵀ, or of the smaller Hᵀ·H where there are more tokens than channels. */
  triangle: Float64Array;
  size: number;
  /** How many leading rows are the same as in the matrix before. */
  kept: number;
}

// Hᵀ·H is summed over this many tokens at a time, so that its memory does not grow with the sequence.
const TOKENS_AT_A_TIME = 512;

/** Makes the function that walks one layer's Gram matrices, computing only the rows that each span adds. */
export function gramMatrices(
  spans: Int32Array[],
  width: number,
  dotProducts: DotProducts,
): (hidden: Float32Array) => AsyncGenerator<Gram> {
  const largest = spans.reduce((most, { length }) => Math.max(most, Math.min(length, width)), 0);
  const rows = new Float64Array(largest * width);
  const triangle = new Float64Array(rowStart(largest));

  async function overTokens(hidden: Float32Array, span: Int32Array, kept: number): Promise<Gram> {
    const size = span.length;
    if (kept === size) return { triangle, size, kept };
    for (let i = kept; i < size; i++) rows.set(hidden.subarray(span[i] * width, (span[i] + 1) * width), i * width);
    const all = rows.subarray(0, size * width);
    const products = await dotProducts.compute(all.subarray(kept * width), all, width);
    for (let i = kept; i < size; i++) {
      const row = (i - kept) * size;
      finite(products[row + i]);
      triangle.set(products.subarray(row, row + i + 1), rowStart(i));
    }
    return { triangle, size, kept };
  }

  async function overChannels(hidden: Float32Array, span: Int32Array): Promise<Gram> {
    triangle.fill(0);
    const step = Math.min(width, TOKENS_AT_A_TIME);
    for (let start = 0; start < span.length; start += step) {
      const nodes = span.subarray(start, start + step);
      const columns = rows.subarray(0, nodes.length * width);
      nodes.forEach((node, token) => {
        for (let i = 0; i < width; i++) columns[i * nodes.length + token] = finite(hidden[node * width + i]);
      });
      const products = await dotProducts.compute(columns, columns, nodes.length);
      for (let i = 0, at = 0; i < width; i++) {
        for (let j = 0; j <= i; j++) triangle[at++] += products[i * width + j];
      }
    }
    return { triangle, size: width, kept: 0 };
  }

  return async function* (hidden) {
    for (const [index, span] of spans.entries()) {
      const previous = spans[index - 1];
      const kept = previous && previous.length <= width ? commonPrefix(previous, span) : 0;
      yield span.length > width ? await overChannels(hidden, span) : await overTokens(hidden, span, kept);
    }
  };
}

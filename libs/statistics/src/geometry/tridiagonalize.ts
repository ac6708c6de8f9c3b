import { rowStart } from './triangle.js';

export interface Tridiagonal {
  diagonal: Float64Array;
  /** Entry i couples rows i and i + 1; the last is 0. */
  squaredOffDiagonal: Float64Array;
}

// Grown on demand and reused: a run reduces hundreds of thousands of small matrices.
let workspace = new Float64Array(0);

/**
 * Householder's reduction of a symmetric matrix, from the last row up. Reflecting in v turns A into A − v·wᵀ − w·vᵀ,
 * where w comes from A·v. Each pass applies one reflection and forms the next one's A·v, so it reads A only once.
 */
export function tridiagonalize(triangle: Float64Array, size: number): Tridiagonal {
  const entries = rowStart(size);
  if (workspace.length < entries + 4 * size) workspace = new Float64Array(2 * (entries + 4 * size));
  const a = workspace;
  a.set(triangle.subarray(0, entries));
  // The vectors lie after the triangle, interleaved: v, w, the next v, and A times the next v.
  a.fill(0, entries, entries + 4 * size);
  const diagonal = new Float64Array(size);
  const squaredOffDiagonal = new Float64Array(size);

  for (let last = size - 1; last >= 0; last--) {
    const row = rowStart(last);
    const vLast = a[entries + 4 * last];
    const wLast = a[entries + 4 * last + 1];
    diagonal[last] = a[row + last] - 2 * vLast * wLast;
    if (last === 0) break;

    let squares = 0;
    for (let k = 0, at = entries; k < last; k++, at += 4) {
      const entry = a[row + k] - vLast * a[at + 1] - wLast * a[at];
      a[at + 2] = entry;
      a[at + 3] = 0;
      squares += entry * entry;
    }
    squaredOffDiagonal[last - 1] = squares;
    const pivotAt = entries + 4 * (last - 1) + 2;
    const length = (a[pivotAt] < 0 ? -1 : 1) * Math.sqrt(squares);
    const scale = squares > 0 ? 1 / (squares + a[pivotAt] * length) : 0; // 2 / vᵀv
    a[pivotAt] += length;

    reflectAndMultiply(a, entries, last);

    const end = entries + 4 * last;
    let overlap = 0;
    for (let at = entries; at < end; at += 4) overlap += a[at + 2] * a[at + 3];
    overlap *= scale / 2;
    for (let at = entries; at < end; at += 4) {
      a[at] = a[at + 2];
      a[at + 1] = scale * (a[at + 3] - overlap * a[at + 2]);
    }
  }
  return { diagonal, squaredOffDiagonal };
}

/** The pass over the first `rows` rows, where nearly all the time goes. Two rows at once share the vectors' loads. */
function reflectAndMultiply(a: Float64Array, vectors: number, rows: number): void {
  if (rows % 2) {
    a[0] -= 2 * a[vectors] * a[vectors + 1];
    a[vectors + 3] = a[0] * a[vectors + 2];
  }
  for (let i = rows % 2; i < rows; i += 2) {
    const own = vectors + 4 * i;
    const [v0, w0, next0, v1, w1, next1] = [a[own], a[own + 1], a[own + 2], a[own + 4], a[own + 5], a[own + 6]];
    let upper = (i * (i + 1)) >> 1;
    let lower = upper + i + 1;
    let sum0 = 0;
    let sum1 = 0;
    for (let at = vectors; at < own; at += 4, upper++, lower++) {
      const v = a[at];
      const w = a[at + 1];
      const next = a[at + 2];
      const entry0 = a[upper] - v0 * w - w0 * v;
      const entry1 = a[lower] - v1 * w - w1 * v;
      a[upper] = entry0;
      a[lower] = entry1;
      sum0 += entry0 * next;
      sum1 += entry1 * next;
      a[at + 3] += entry0 * next0 + entry1 * next1;
    }
    const corner0 = (a[upper] -= 2 * v0 * w0);
    const between = (a[lower] -= v1 * w0 + w1 * v0);
    const corner1 = (a[lower + 1] -= 2 * v1 * w1);
    a[own + 3] = sum0 + corner0 * next0 + between * next1;
    a[own + 7] = sum1 + between * next0 + corner1 * next1;
  }
}

// The loops where the geometry spends its time. A symmetric matrix is its lower triangle, row after row.
import { addProduct, get, put } from './memory';

function rowAt(triangle: usize, row: usize): usize {
  return triangle + row * (row + 1) * 4;
}

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

function dot(a: usize, b: usize, length: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0; at + 8 < length * 8; at += 16) sum = addProduct(sum, v128.load(a + at), v128.load(b + at));
  return length & 1 ? total(sum) + get(a, length - 1) * get(b, length - 1) : total(sum);
}

/**
 * Rows `from` to `to` of the Gram matrix of `vectors`, whose width is even. It works in blocks of two rows by four
 * columns, so it reads up to three vectors, and writes up to one row, past `to`.
 */
export function gramRows(vectors: usize, width: usize, gram: usize, from: usize, to: usize): void {
  const stride = width * 8;
  for (let j: usize = 0; j < to; j += 4) {
    for (let i = max(from, j); i < to; i += 2) {
      const zero = f64x2.splat(0);
      // prettier-ignore
      let upper0 = zero, upper1 = zero, upper2 = zero, upper3 = zero,
        lower0 = zero, lower1 = zero, lower2 = zero, lower3 = zero;
      let row = vectors + i * stride;
      let column = vectors + j * stride;
      for (const end = row + stride; row < end; row += 16, column += 16) {
        const upper = v128.load(row);
        const lower = v128.load(row + stride);
        let other = v128.load(column);
        upper0 = addProduct(upper0, upper, other);
        lower0 = addProduct(lower0, lower, other);
        other = v128.load(column + stride);
        upper1 = addProduct(upper1, upper, other);
        lower1 = addProduct(lower1, lower, other);
        other = v128.load(column + 2 * stride);
        upper2 = addProduct(upper2, upper, other);
        lower2 = addProduct(lower2, lower, other);
        other = v128.load(column + 3 * stride);
        upper3 = addProduct(upper3, upper, other);
        lower3 = addProduct(lower3, lower, other);
      }
      putUpToDiagonal(gram, i, j, upper0, upper1, upper2, upper3);
      putUpToDiagonal(gram, i + 1, j, lower0, lower1, lower2, lower3);
    }
  }
}

function putUpToDiagonal(gram: usize, i: usize, j: usize, a: v128, b: v128, c: v128, d: v128): void {
  const row = rowAt(gram, i);
  put(row, j, total(a));
  if (j + 1 <= i) put(row, j + 1, total(b));
  if (j + 2 <= i) put(row, j + 2, total(c));
  if (j + 3 <= i) put(row, j + 3, total(d));
}

/** Rows `from` to `to` of the lower Cholesky factor. */
export function choleskyRows(gram: usize, factor: usize, from: usize, to: usize): void {
  for (let i = from; i < to; i++) {
    const row = rowAt(factor, i);
    for (let j: usize = 0; j <= i; j++) {
      const other = rowAt(factor, j);
      const rest = get(rowAt(gram, i), j) - dot(row, other, j);
      put(row, j, j < i ? rest / get(other, j) : sqrt(rest));
    }
  }
}

/**
 * Householder's reduction to tridiagonal form, from the last row up; it destroys `matrix`. `scratch` holds four
 * vectors of size + 1. Reflecting in v turns A into A − v·wᵀ − w·vᵀ, where w comes from A·v. Each pass applies one
 * reflection and forms A times the next v, so that it reads A only once.
 */
export function tridiagonalize(matrix: usize, size: usize, diagonal: usize, squaredOff: usize, scratch: usize): void {
  const bytes = (size + 1) * 8;
  const v = scratch;
  const w = v + bytes;
  const next = w + bytes;
  const product = next + bytes;
  memory.fill(scratch, 0, 4 * bytes);
  put(squaredOff, size - 1, 0);

  for (let last = size - 1; ; last--) {
    const row = rowAt(matrix, last);
    const vLast = get(v, last);
    const wLast = get(w, last);
    put(diagonal, last, get(row, last) - 2 * vLast * wLast);
    if (last == 0) return;

    for (let k: usize = 0; k < last; k++) put(next, k, get(row, k) - vLast * get(w, k) - wLast * get(v, k));
    put(next, last, 0);
    const squares = dot(next, next, last);
    put(squaredOff, last - 1, squares);
    const pivot = get(next, last - 1);
    const length = copysign(sqrt(squares), pivot);
    put(next, last - 1, pivot + length);
    const scale = squares > 0 ? 1 / (squares + pivot * length) : 0; // 2 / vᵀv

    reflectAndMultiply(matrix, last, v, w, next, product);

    const overlap = (scale / 2) * dot(next, product, last);
    for (let k: usize = 0; k < last; k++) {
      put(v, k, get(next, k));
      put(w, k, scale * (get(product, k) - overlap * get(next, k)));
    }
  }
}

/** Takes two rows at a time. With an odd count it also takes the spent row below, which `next` weighs by 0. */
function reflectAndMultiply(matrix: usize, rows: usize, v: usize, w: usize, next: usize, product: usize): void {
  for (let i: usize = 0; i < rows; i += 2) {
    const upper = rowAt(matrix, i);
    const lower = rowAt(matrix, i + 1);
    const v0 = get(v, i);
    const w0 = get(w, i);
    const next0 = get(next, i);
    const v1 = get(v, i + 1);
    const w1 = get(w, i + 1);
    const next1 = get(next, i + 1);
    const minusV0 = f64x2.splat(-v0);
    const minusW0 = f64x2.splat(-w0);
    const minusV1 = f64x2.splat(-v1);
    const minusW1 = f64x2.splat(-w1);
    const bothNext0 = f64x2.splat(next0);
    const bothNext1 = f64x2.splat(next1);
    let sum0 = f64x2.splat(0);
    let sum1 = f64x2.splat(0);
    for (let at: usize = 0; at < i * 8; at += 16) {
      const vk = v128.load(v + at);
      const wk = v128.load(w + at);
      const entry0 = addProduct(addProduct(v128.load(upper + at), minusV0, wk), minusW0, vk);
      const entry1 = addProduct(addProduct(v128.load(lower + at), minusV1, wk), minusW1, vk);
      v128.store(upper + at, entry0);
      v128.store(lower + at, entry1);
      const nextK = v128.load(next + at);
      sum0 = addProduct(sum0, entry0, nextK);
      sum1 = addProduct(sum1, entry1, nextK);
      v128.store(product + at, addProduct(addProduct(v128.load(product + at), entry0, bothNext0), entry1, bothNext1));
    }
    const corner0 = get(upper, i) - 2 * v0 * w0;
    const between = get(lower, i) - v1 * w0 - w1 * v0;
    const corner1 = get(lower, i + 1) - 2 * v1 * w1;
    put(upper, i, corner0);
    put(lower, i, between);
    put(lower, i + 1, corner1);
    put(product, i, total(sum0) + corner0 * next0 + between * next1);
    put(product, i + 1, total(sum1) + between * next0 + corner1 * next1);
  }
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Each row's inner product with a vector. Four rows go at a time, since one sum would wait on its own additions. */
export function multiply(rows: readonly Float64Array[], vector: Float64Array): Float64Array {
  const products = new Float64Array(rows.length);
  let row = 0;
  for (; row + 4 <= rows.length; row += 4) {
    const [a, b, c, d] = [rows[row], rows[row + 1], rows[row + 2], rows[row + 3]];
    let [sumA, sumB, sumC, sumD] = [0, 0, 0, 0];
    for (let i = 0; i < vector.length; i++) {
      const value = vector[i];
      sumA += a[i] * value;
      sumB += b[i] * value;
      sumC += c[i] * value;
      sumD += d[i] * value;
    }
    products[row] = sumA;
    products[row + 1] = sumB;
    products[row + 2] = sumC;
    products[row + 3] = sumD;
  }
  for (; row < rows.length; row++) products[row] = dot(rows[row], vector);
  return products;
}

/** The inner product of every two rows. */
export function innerProducts(rows: readonly Float64Array[]): Float64Array[] {
  const gram = rows.map(() => new Float64Array(rows.length));
  rows.forEach((row, i) =>
    multiply(rows.slice(0, i + 1), row).forEach((product, j) => (gram[i][j] = gram[j][i] = product)),
  );
  return gram;
}

/** The sum of the rows, each times its factor. Four go at a time, which saves most reads and writes of the sum. */
export function combine(rows: readonly Float64Array[], factors: Float64Array): Float64Array {
  const total = new Float64Array(rows[0].length);
  for (let row = 0; row < rows.length; row += 4) {
    const [a, b, c, d] = [0, 1, 2, 3].map((at) => rows[row + at] ?? rows[row]);
    const [ofA, ofB, ofC, ofD] = [0, 1, 2, 3].map((at) => factors[row + at] ?? 0);
    for (let i = 0; i < total.length; i++) total[i] = total[i] + ofA * a[i] + ofB * b[i] + ofC * c[i] + ofD * d[i];
  }
  return total;
}

/** Multiplies by the rows' Gram matrix, which is formed only if it is no larger than they are. */
export function gramProduct(rows: readonly Float64Array[]): (vector: Float64Array) => Float64Array {
  if (rows.length > rows[0].length) return (vector) => multiply(rows, combine(rows, vector));
  const gram = innerProducts(rows);
  return (vector) => multiply(gram, vector);
}

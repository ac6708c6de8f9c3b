// A symmetric matrix is stored as its lower triangle, row after row. Adding a token then appends a row, so
// sequences with a shared prefix share the start of their Gram matrices and of their Cholesky factors.

/** Where row `row` begins; also the length of a triangle with that many rows. */
export function rowStart(row: number): number {
  return (row * (row + 1)) / 2;
}

// Inner loops in AssemblyScript, for WebAssembly's SIMD: two float64 at once. Vectors and matrices are passed as
// byte addresses. After a change, run `npm run kernels`.
export { choleskyRows, gramRows, tridiagonalize } from './geometry';
export { tridiagonalEigenvalues } from './tridiagonal-eigenvalues';
export { countWins } from './wins';

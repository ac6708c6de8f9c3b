/**
 * The eigenvalues, ascending, of a symmetric tridiagonal matrix. Entry i of `squaredOffDiagonal` couples rows i and
 * i + 1. Both arguments are overwritten.
 */
export function tridiagonalEigenvalues(diagonal: Float64Array, squaredOffDiagonal: Float64Array): Float64Array {
  for (let top = 0; top < diagonal.length - 1; top++) settle(diagonal, squaredOffDiagonal, top);
  return diagonal.sort();
}

const MAX_SWEEPS = 60;
// Dropping a squared coupling this small moves an eigenvalue by about as little, and by 1e-8 of itself at the worst.
const NEGLIGIBLE = Number.EPSILON;

/**
 * Sweeps a tridiagonal matrix until d[top] is an eigenvalue: the QL algorithm with Wilkinson's shift, in the form
 * without square roots of Pal, Walker and Kahan (Parlett, The Symmetric Eigenvalue Problem, chapter 8).
 */
function settle(d: Float64Array, e2: Float64Array, top: number): void {
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    let bottom = top;
    while (bottom < d.length - 1 && e2[bottom] > NEGLIGIBLE * Math.abs(d[bottom] * d[bottom + 1])) bottom++;
    if (bottom === top) return;

    const halfGap = (d[top + 1] - d[top]) / 2;
    const shift = d[top] - e2[top] / (halfGap + (halfGap < 0 ? -1 : 1) * Math.sqrt(halfGap * halfGap + e2[top]));
    let cos2 = 1;
    let sin2 = 0;
    let gamma = d[bottom] - shift;
    let p = gamma * gamma;
    for (let i = bottom - 1; i >= top; i--) {
      const coupling = e2[i];
      const r = p + coupling;
      e2[i + 1] = sin2 * r;
      const lastCos2 = cos2;
      const lastGamma = gamma;
      // r / p is 1 / cos², but need not wait for cos²: the divisions' latency is what this loop costs.
      const secant2 = r / p;
      cos2 = p / r;
      sin2 = coupling / r;
      gamma = cos2 * (d[i] - shift) - sin2 * lastGamma;
      d[i + 1] = lastGamma + (d[i] - gamma);
      p = secant2 < Infinity ? gamma * gamma * secant2 : lastCos2 * coupling;
    }
    e2[top] = sin2 * p;
    d[top] = shift + gamma;
  }
  throw new RangeError('The eigenvalues did not converge.');
}

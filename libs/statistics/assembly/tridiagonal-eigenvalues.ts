import { get, put } from './memory';

const MAX_SWEEPS = 60;
// Dropping a squared coupling this small moves an eigenvalue by about as little, and by 1e-8 of itself at the worst.
const NEGLIGIBLE = f64.EPSILON;
// Leaves a step room to multiply by any entry that the Gram matrix of a model's states can have.
const SAFE_RANGE: f64 = 1e100;

/**
 * Turns the diagonal `d` of a symmetric tridiagonal matrix into its eigenvalues, by the QL algorithm, and says whether
 * that converged. Entry i of `e2` is the square of what couples rows i and i + 1; it is destroyed.
 */
export function tridiagonalEigenvalues(d: usize, e2: usize, size: usize): bool {
  // A singular matrix has rows of pure rounding, whose couplings would shrink until they underflow.
  let noise: f64 = 0;
  for (let i: usize = 0; i < size; i++) noise = max(noise, abs(get(d, i)) * f64.EPSILON * f64.EPSILON);

  for (let top: usize = 0; top + 1 < size; top++) {
    for (let sweeps = 0; ; sweeps++) {
      let bottom = top;
      while (bottom + 1 < size && isCoupled(d, e2, bottom, noise)) bottom++;
      if (bottom == top) break;
      if (sweeps == MAX_SWEEPS) return false;
      sweep(d, e2, top, bottom);
    }
  }
  return true;
}

function isCoupled(d: usize, e2: usize, i: usize, noise: f64): bool {
  return get(e2, i) > NEGLIGIBLE * abs(get(d, i) * get(d, i + 1)) + noise * noise;
}

/**
 * One QL step with Wilkinson's shift, in the form without square roots of Pal, Walker and Kahan (Parlett, The
 * Symmetric Eigenvalue Problem, chapter 8). Their p is kept as the fraction minor² / norm, where `minor` is a trailing
 * minor of the shifted matrix, so that no row waits for the division of the row before it.
 */
function sweep(d: usize, e2: usize, top: usize, bottom: usize): void {
  const halfGap = (get(d, top + 1) - get(d, top)) / 2;
  const shift = get(d, top) - get(e2, top) / (halfGap + copysign(sqrt(halfGap * halfGap + get(e2, top)), halfGap));
  let lastMinor: f64 = 1;
  let minor = get(d, bottom) - shift;
  let norm: f64 = 1;
  let overNorm: f64 = 1;
  let sin2: f64 = 0;
  let gamma = minor;
  for (let below = bottom; below > top; below--) {
    const entry = get(d, below - 1);
    const coupling = get(e2, below - 1);
    const coupled = coupling * norm;
    norm = minor * minor + coupled;
    put(e2, below, sin2 * (norm * overNorm));
    overNorm = 1 / norm;
    sin2 = coupled * overNorm;

    const nextMinor = (entry - shift) * minor - coupling * lastMinor;
    const nextGamma = nextMinor * (minor * overNorm);
    put(d, below, gamma + (entry - nextGamma));
    gamma = nextGamma;
    lastMinor = minor;
    minor = nextMinor;

    if (norm > SAFE_RANGE || norm < 1 / SAFE_RANGE) {
      lastMinor *= sqrt(overNorm);
      minor *= sqrt(overNorm);
      norm = overNorm = 1;
    }
  }
  put(e2, top, sin2 * (minor * minor * overNorm));
  put(d, top, shift + gamma);
}

import { choleskyPivots, eigenvalues, hiddenScore, matrixEntropy } from '@hallumetry/statistics';
import type { TaskContext } from './context.js';
import { gramMatrices, type Gram } from './gram.js';

export interface SpectralScores {
  hs: number | null;
  /** Only if it was asked for. */
  me?: number;
}

// Pivots only bound the smallest eigenvalue from above, so near singularity the eigenvalues must decide.
const TRUSTED_PIVOT_RATIO = 1e-10;

/** Makes the function that gives each span's HS and ME at one layer. HS alone needs no eigenvalues. */
export function spectralScores(
  spans: Int32Array[],
  { model, settings, dotProducts, checkStop }: TaskContext,
): (hidden: Float32Array) => Promise<SpectralScores[]> {
  const wantsEntropy = settings.statistics.includes('me');
  const isWide = (span: Int32Array): boolean => span.length > model.width;
  const computed = spans.filter((span) => wantsEntropy || !isWide(span));
  const grams = gramMatrices(computed, model.width, dotProducts);
  let factor: Float64Array | undefined;

  function bySpectrum({ triangle, size }: Gram): SpectralScores {
    const spectrum = eigenvalues(triangle, size);
    return { hs: hiddenScore(spectrum), me: matrixEntropy(spectrum) };
  }

  function byPivots(gram: Gram): SpectralScores {
    factor ??= new Float64Array(gram.triangle.length);
    const pivots = choleskyPivots(gram.triangle, gram.size, factor, gram.kept);
    const trusted = Math.min(...pivots) > TRUSTED_PIVOT_RATIO * Math.max(...pivots);
    return trusted ? { hs: hiddenScore(pivots) } : bySpectrum(gram);
  }

  return async (hidden) => {
    const scores = new Map<Int32Array, SpectralScores>();
    for await (const gram of grams(hidden)) {
      checkStop();
      scores.set(computed[scores.size], wantsEntropy ? bySpectrum(gram) : byPivots(gram));
    }
    return spans.map((span) => (isWide(span) ? { ...scores.get(span), hs: null } : scores.get(span)!));
  };
}

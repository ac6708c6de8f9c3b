import { commonPrefix } from '@hallumetry/internals/engine';
import { createGram, hiddenScore, matrixEntropy, type Gram } from '@hallumetry/statistics';
import { finite, type TaskContext } from './context.js';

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
  { model: { width }, settings, checkStop }: TaskContext,
): (hidden: Float32Array) => SpectralScores[] {
  const wantsEntropy = settings.statistics.includes('me');
  const longest = (some: Int32Array[]): number => some.reduce((most, { length }) => Math.max(most, length), 0);
  const overTokens = createGram(longest(spans.filter(({ length }) => length <= width)), width);
  let overChannels: Gram | undefined;

  /** With more tokens than channels H·Hᵀ is singular, and Hᵀ·H has its other eigenvalues. */
  function byChannels(hidden: Float32Array, span: Int32Array): SpectralScores {
    if (!wantsEntropy) return { hs: null };
    overChannels ??= createGram(width, longest(spans));
    const channels = Array.from({ length: width }, () => new Float32Array(span.length));
    span.forEach((node, token) => channels.forEach((channel, i) => (channel[token] = hidden[node * width + i])));
    overChannels.update(0, channels);
    return { ...byEigenvalues(overChannels), hs: null };
  }

  return (hidden) => {
    let previous: Int32Array = new Int32Array();
    return spans.map((span) => {
      checkStop();
      if (span.length > width) return byChannels(hidden, span);
      const kept = commonPrefix(previous, span);
      overTokens.update(kept, statesAt(hidden, width, span.subarray(kept)));
      previous = span;
      return wantsEntropy ? byEigenvalues(overTokens) : byPivots(overTokens);
    });
  };
}

export function statesAt(hidden: Float32Array, width: number, nodes: Int32Array): Float32Array[] {
  return Array.from(nodes, (node) => hidden.subarray(node * width, (node + 1) * width));
}

function byEigenvalues(gram: Gram): SpectralScores {
  const eigenvalues = gram.eigenvalues();
  eigenvalues.forEach(finite);
  return { hs: hiddenScore(eigenvalues), me: matrixEntropy(eigenvalues) };
}

function byPivots(gram: Gram): SpectralScores {
  const pivots = gram.pivots();
  const trusted = Math.min(...pivots) > TRUSTED_PIVOT_RATIO * Math.max(...pivots);
  return trusted ? { hs: hiddenScore(pivots) } : byEigenvalues(gram);
}

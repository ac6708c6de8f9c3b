/** The mean of ln A[j,j] over heads and tokens (Sriramanan et al. 2024), from each token's mean over heads. */
export function attentionScore(logDiagonal: Float64Array): number {
  return logDiagonal.reduce((total, value) => total + value, 0) / logDiagonal.length;
}

export interface Scaling {
  means: Float64Array;
  deviations: Float64Array;
}

/** Each channel's mean and population standard deviation; 1 for a channel that is constant. */
export function scalingOf(rows: readonly ArrayLike<number>[]): Scaling {
  const sums = new Float64Array(rows[0].length);
  for (const row of rows) for (let i = 0; i < sums.length; i++) sums[i] += row[i];
  const means = sums.map((total) => total / rows.length);
  const squares = new Float64Array(means.length);
  for (const row of rows) for (let i = 0; i < means.length; i++) squares[i] += (row[i] - means[i]) ** 2;
  return { means, deviations: squares.map((total) => Math.sqrt(total / rows.length) || 1) };
}

export function standardize(row: ArrayLike<number>, { means, deviations }: Scaling): Float64Array {
  return means.map((mean, i) => (row[i] - mean) / deviations[i]);
}

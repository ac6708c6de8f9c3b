/** Row numbers in ascending order of score, with rows of equal score in one run. */
export function tiedRuns(scores: ArrayLike<number>): number[][] {
  const order = Array.from(scores, (_, row) => row).sort((a, b) => scores[a] - scores[b]);
  const runs: number[][] = [];
  order.forEach((row, place) => {
    if (place > 0 && scores[row] === scores[order[place - 1]]) runs[runs.length - 1].push(row);
    else runs.push([row]);
  });
  return runs;
}

import { max, sum } from 'd3-array';

type Score = number | null;

/** A way to set a score against its neighbours' scores, such as `zScore` or `odds`. Null where it is undefined. */
export type Comparison = (score: Score, neighbours: readonly Score[]) => Score;

/** ln Σ exp(score − neighbour). For `nll`, the log of the neighbours' total probability over the response's. */
export const odds: Comparison = (score, neighbours) => {
  if (score === null || neighbours.length === 0 || neighbours.includes(null)) return null;
  const logRatios = neighbours.map((neighbour) => score - neighbour!);
  const largest = max(logRatios)!;
  return largest + Math.log(sum(logRatios, (ratio) => Math.exp(ratio - largest)));
};

/** Sets any measure's value against its neighbours' values: layer by layer, if it has layers. */
export function againstNeighbours(compare: Comparison, own: Score[], neighbours: readonly Score[][]): Score[];
export function againstNeighbours(
  compare: Comparison,
  own: Score | Score[],
  neighbours: readonly (Score | Score[])[],
): Score | Score[];
export function againstNeighbours(
  compare: Comparison,
  own: Score | Score[],
  neighbours: readonly (Score | Score[])[],
): Score | Score[] {
  if (!Array.isArray(own)) return compare(own, neighbours as Score[]);
  const atLayer = (layer: number): Score[] => (neighbours as Score[][]).map((scores) => scores[layer]);
  return own.map((score, layer) => compare(score, atLayer(layer)));
}

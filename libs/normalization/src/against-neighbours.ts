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

type Nested = Score | Nested[];

/** Sets any measure's value against its neighbours' values: layer by layer and head by head, if it has them. */
export function againstNeighbours(compare: Comparison, own: Score[], neighbours: readonly Score[][]): Score[];
export function againstNeighbours(compare: Comparison, own: Nested, neighbours: readonly Nested[]): Nested;
export function againstNeighbours(compare: Comparison, own: Nested, neighbours: readonly Nested[]): Nested {
  if (!Array.isArray(own)) return compare(own, neighbours as Score[]);
  const partsAt = (at: number): Nested[] => (neighbours as Nested[][]).map((parts) => parts[at]);
  return own.map((part, at) => againstNeighbours(compare, part, partsAt(at)));
}

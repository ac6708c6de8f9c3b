// Attention for all the packs of a tile in one batch. tile.ts makes the indices and the mask that arrange them.
import type { Architecture } from '../architecture.js';
import type { Builder, Value } from './graph.js';

/** Each is [nodes, its heads, headWidth]. */
export interface Projections {
  query: Value;
  key: Value;
  value: Value;
}

/**
 * A node's keys are in two parts: its ancestors before the tile, which are read where the caller keeps them, and its
 * ancestors within the tile. `own` names the inputs that belong to this block alone.
 */
export function attend(
  g: Builder,
  { heads, headWidth }: Architecture,
  { query, key, value }: Projections,
  { own, mask }: { own: Builder; mask: Value },
): { attended: Value; logDiagonal: Value; maps: Value } {
  const pick = (x: Value, indices: string): Value => g.op('Gather', [x, g.input(indices, 'int32')]);
  const pickHeads = (x: Value, indices: string): Value => pick(g.reshape(x, [-1, headWidth]), indices);

  // From here on: [packs, key-value heads, the pack's queries of those heads, ...].
  const queries = pickHeads(g.mul(query, own.input('scale')), 'queryRows');
  const against = (keys: Value): Value => g.op('MatMul', [queries, g.transpose(keys, [0, 1, 3, 2])]);
  const products = [against(own.input('pastKeys')), against(pickHeads(key, 'keyRows'))];
  const scores = g.add(g.op('Concat', products, { axis: -1 }), mask);
  const weights = g.op('Softmax', [scores], { axis: -1 });
  const [onPast, onTile] = g.splitAt(weights, g.input('keyCounts', 'int64'), 2);
  const mixed = g.add(
    g.op('MatMul', [onPast, own.input('pastValues')]),
    g.op('MatMul', [onTile, pickHeads(value, 'keyRows')]),
  );

  // A[j,j] can underflow, but a row's largest weight cannot, and their logs differ as their scores do.
  const rowMax = (x: Value): Value => pick(g.reshape(g.op('ReduceMax', [x], { axes: [3] }), [-1]), 'nodeRows');
  const ownScore = pick(g.reshape(scores, [-1]), 'diagonal');
  const logDiagonal = g.add(g.op('Sub', [ownScore, rowMax(scores)]), g.op('Log', [rowMax(weights)]));
  return {
    attended: g.reshape(pickHeads(mixed, 'nodeRows'), [-1, heads * headWidth]),
    logDiagonal,
    maps: pick(g.op('Flatten', [weights], { axis: 3 }), 'mapRows'),
  };
}

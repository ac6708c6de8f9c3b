import type { Architecture, Layer } from '../architecture.js';
import { attentionOf, evenParts, keepAncestors, packMask, type Range } from './pack.js';
import { rowsOf, type Session } from './session.js';
import type { Nodes } from './tree.js';

export interface KeyValue {
  key: Float32Array;
  value: Float32Array;
}

/** Where a layer's attention leaves its results. The keys of `attention` are the nodes whose weights are wanted. */
export interface AttentionResults {
  logDiagonal: Float32Array;
  attention: Map<number, Float32Array>;
}

/** Attends for one tile, whose range counts from the first node that is run. Tiles must come in order. */
type Attend = (
  projected: Record<string, Float32Array>,
  tile: Range,
  layer: Layer,
  results: AttentionResults,
  past?: KeyValue[],
) => Promise<Float32Array>;

/** Feeds the attention graph a pack at a time. Nodes before `first` have passed already, and are in `past`. */
export function treeAttention(
  { heads, keyValueHeads, headWidth }: Architecture,
  session: Session,
  tree: Nodes,
  { first, packNodes, tileNodes }: { first: number; packNodes: number; tileNodes: number },
): Attend {
  const queryWidth = heads * headWidth;
  const keyWidth = keyValueHeads * headWidth;
  const mostKeys = tree.depth.reduce((a, b) => Math.max(a, b)) + packNodes;
  const keys = new Float32Array(mostKeys * keyWidth);
  const values = new Float32Array(mostKeys * keyWidth);
  const attended = new Float32Array(Math.min(tree.ids.length - first, tileNodes) * queryWidth);
  // Nodes that were added to a tree are not in depth-first order, so each attends alone.
  const grown = first > 0;

  function recallAncestors(node: number, past: KeyValue[]): void {
    for (let ancestor = tree.parent[node]; ancestor >= 0; ancestor = tree.parent[ancestor]) {
      keys.set(past[ancestor].key, tree.depth[ancestor] * keyWidth);
      values.set(past[ancestor].value, tree.depth[ancestor] * keyWidth);
    }
  }

  return async ({ query, key, value }, tile, { attentionScale, window }, { logDiagonal, attention }, past) => {
    const size = tile.end - tile.start;
    const rows = (all: Float32Array, start: number, end: number): Float32Array =>
      all.subarray(start * keyWidth, end * keyWidth);
    if (past) {
      const kept = { key: key.slice(), value: value.slice() };
      for (let i = 0; i < size; i++) past.push({ key: rows(kept.key, i, i + 1), value: rows(kept.value, i, i + 1) });
    }

    for (const { start, end } of evenParts({ start: 0, end: size }, grown ? 1 : packNodes)) {
      const pack = { start: first + tile.start + start, end: first + tile.start + end };
      const ancestors = tree.depth[pack.start];
      if (grown) recallAncestors(pack.start, past!);
      keys.set(rows(key, start, end), ancestors * keyWidth);
      values.set(rows(value, start, end), ancestors * keyWidth);
      const result = await session.run({
        query: rowsOf(query, queryWidth, start, end),
        key: rowsOf(keys, keyWidth, 0, ancestors + end - start),
        value: rowsOf(values, keyWidth, 0, ancestors + end - start),
        scale: { data: Float32Array.of(attentionScale), shape: [1] },
        ...packMask(tree, pack, window),
      });
      attended.set(result.attended, start * queryWidth);
      logDiagonal.set(result.logDiagonal, tile.start + start);
      for (let node = pack.start; attention.size > 0 && node < pack.end; node++) {
        if (attention.has(node)) attention.set(node, attentionOf(node, tree, pack, result.weights));
      }
      keepAncestors(tree, pack, keys, keyWidth);
      keepAncestors(tree, pack, values, keyWidth);
    }
    return attended.subarray(0, size * queryWidth);
  };
}

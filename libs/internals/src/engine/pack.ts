// A pack is a run of a tree's nodes that attend together. In depth-first order, all that they can see outside
// the pack is the path to its first node. So a pack's keys are that path, by depth, and then its own nodes.
import type { Tensor } from './session.js';
import type { Nodes } from './tree.js';

export interface Range {
  start: number;
  end: number;
}

// Finite, because GPU shaders need not honour infinities.
const UNSEEN = -1e30;

/** Cuts a range into the fewest near-equal parts of at most `size`. */
export function evenParts({ start, end }: Range, size: number): Range[] {
  const count = Math.ceil((end - start) / size);
  const edge = (index: number): number => start + Math.floor(((end - start) * index) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}

/** The mask [nodes, keys] that shows each node its ancestors within the window, and where in it each sees itself. */
export function packMask(
  { parent, depth }: Nodes,
  { start, end }: Range,
  window = Infinity,
): { mask: Tensor; diagonal: Tensor } {
  const past = depth[start];
  const nodes = end - start;
  const keys = past + nodes;
  const mask = new Float32Array(nodes * keys).fill(UNSEEN);
  const diagonal = new Int32Array(nodes);
  for (let node = start; node < end; node++) {
    const row = (node - start) * keys;
    const shallowest = Math.max(0, depth[node] - window + 1);
    let seen = node;
    for (; seen >= start; seen = parent[seen]) {
      if (depth[seen] >= shallowest) mask[row + past + seen - start] = 0;
    }
    if (seen >= 0) mask.fill(0, row + shallowest, row + depth[seen] + 1);
    diagonal[node - start] = row + past + node - start;
  }
  return { mask: { data: mask, shape: [nodes, keys] }, diagonal: { data: diagonal, shape: [nodes] } };
}

/** One node's rows of a pack's weights [heads, nodes, keys], as [heads, its ancestors and itself by depth]. */
export function attentionOf(
  node: number,
  { parent, depth }: Nodes,
  { start, end }: Range,
  weights: Float32Array,
): Float32Array {
  const [nodes, keys, length] = [end - start, depth[start] + end - start, depth[node] + 1];
  const heads = weights.length / (nodes * keys);
  const rows = new Float32Array(heads * length);
  for (let seen = node; seen >= 0; seen = parent[seen]) {
    const key = seen >= start ? depth[start] + seen - start : depth[seen];
    for (let head = 0; head < heads; head++) {
      rows[head * length + depth[seen]] = weights[(head * nodes + node - start) * keys + key];
    }
  }
  return rows;
}

/** Turns a pack's keys (or values) into the start of the next pack's, by moving that one's ancestors to their depths. */
export function keepAncestors(
  { parent, depth }: Nodes,
  { start, end }: Range,
  rows: Float32Array,
  width: number,
): void {
  const ancestors: number[] = [];
  for (let node = parent[end] ?? -1; node >= start; node = parent[node]) ancestors.unshift(node);
  for (const node of ancestors) {
    const row = depth[start] + node - start;
    rows.copyWithin(depth[node] * width, row * width, (row + 1) * width);
  }
}

import type { Architecture } from '../architecture.js';

/** Tokens in their places; each array has one entry for each node. */
export interface Nodes {
  ids: Int32Array;
  /** −1 for a sequence's first token. */
  parent: Int32Array;
  /** A node's position in every sequence that passes through it. */
  depth: Int32Array;
  /** The length of one sequence through each node; all of them are on the same side of `lengthThreshold`. */
  sequenceLength: Int32Array;
}

/** Sequences with their shared prefixes merged. Nodes are in depth-first order. */
export interface Tree extends Nodes {
  /** The nodes of each sequence. */
  paths: Int32Array[];
}

/** Under longrope, a prefix has other states in a sequence longer than this, so the two kinds share no nodes. */
export function lengthThreshold({ layers }: Architecture): number {
  return Math.min(...layers.map(({ rotary }) => rotary?.long?.beyond ?? Infinity));
}

export function commonPrefix(a: Int32Array, b: Int32Array): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

/** How many nodes two sequences can share. */
export function sharedNodes(a: Int32Array, b: Int32Array, threshold: number): number {
  return a.length > threshold === b.length > threshold ? commonPrefix(a, b) : 0;
}

/** The order in which each sequence shares the most with the one before it. */
export function compareSequences(a: Int32Array, b: Int32Array, threshold: number): number {
  const at = commonPrefix(a, b);
  return Number(a.length > threshold) - Number(b.length > threshold) || (a[at] ?? -1) - (b[at] ?? -1);
}

/** Merges each sequence with the one before it: correct in any order, and smallest in that of `compareSequences`. */
export function buildTree(sequences: Int32Array[], threshold: number): Tree {
  const nodes: Record<keyof Nodes, number[]> = { ids: [], parent: [], depth: [], sequenceLength: [] };
  const paths: Int32Array[] = [];
  sequences.forEach((ids, index) => {
    const path = new Int32Array(ids.length);
    const shared = index && sharedNodes(sequences[index - 1], ids, threshold);
    if (shared) path.set(paths[index - 1].subarray(0, shared));
    for (let depth = shared; depth < ids.length; depth++) {
      path[depth] = nodes.ids.length;
      nodes.ids.push(ids[depth]);
      nodes.parent.push(path[depth - 1] ?? -1);
      nodes.depth.push(depth);
      nodes.sequenceLength.push(ids.length);
    }
    paths.push(path);
  });
  return {
    ids: Int32Array.from(nodes.ids),
    parent: Int32Array.from(nodes.parent),
    depth: Int32Array.from(nodes.depth),
    sequenceLength: Int32Array.from(nodes.sequenceLength),
    paths,
  };
}

export function nodesFrom({ ids, parent, depth, sequenceLength }: Nodes, first: number): Nodes {
  return {
    ids: ids.subarray(first),
    parent: parent.subarray(first),
    depth: depth.subarray(first),
    sequenceLength: sequenceLength.subarray(first),
  };
}

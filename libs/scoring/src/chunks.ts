import { compareSequences, sharedNodes, type Sequence } from '@hallumetry/internals';

/** Sequences that pass the model together, and the unit of resuming. */
export interface Chunk {
  sequences: Sequence[];
  /** Its tokens, with shared prefixes counted once. */
  nodes: number;
}

export interface ChunkPlan {
  /** About the most nodes in a chunk; a longer sequence has one to itself. */
  chunkNodes: number;
  workers: number;
  /** How many chunks may be under way. */
  atOnce: number;
  /** Is told how many chunks a call has. */
  expect(chunks: number): void;
  /** See `lengthThreshold`. */
  threshold: number;
  /** What a sequence of this length costs besides its own nodes, counted in nodes. */
  extraNodes(length: number): number;
}

// With fewer nodes than this, a worker spends longer reading weights than using them.
const WORTH_A_WORKER = 128;

/** Sorted so that shared prefixes meet. */
export function inOrder(sequences: Sequence[], threshold: number): Sequence[] {
  return sequences.toSorted((a, b) => compareSequences(a.ids, b.ids, threshold) || a.responseStart - b.responseStart);
}

/** Sorts sequences, and cuts them into equal chunks that keep every worker busy. */
export function planChunks(sequences: Sequence[], { chunkNodes, workers, threshold, extraNodes }: ChunkPlan): Chunk[] {
  const sorted = inOrder(sequences, threshold);
  const added = addedNodes(sorted, threshold).map((nodes, i) => nodes + extraNodes(sorted[i].ids.length));
  // Every chunk runs again what all sequences begin with, so that weighs on the first no more than on the others.
  if (sorted.length > 1) added[0] -= sharedNodes(sorted[0].ids, sorted.at(-1)!.ids, threshold);
  const total = added.reduce((a, b) => a + b, 0);
  const rounds = Math.ceil(total / (chunkNodes * workers));
  const count = Math.min(rounds * workers, Math.ceil(total / WORTH_A_WORKER));

  const groups: Sequence[][] = Array.from({ length: count }, () => []);
  let before = 0;
  sorted.forEach((sequence, i) => {
    const middle = before + added[i] / 2;
    groups[Math.min(count - 1, Math.floor((middle * count) / total))].push(sequence);
    before += added[i];
  });
  return groups.filter((group) => group.length > 0).map((group) => toChunk(group, threshold));
}

/**
 * Sorts prompts, and cuts them so that each chunk's key-value cache fits in `chunkNodes`. It has room for the longest
 * prompt and the longest answer in every row.
 */
export function chunksToAnswer(
  prompts: Sequence[],
  maxTokens: number,
  { chunkNodes, workers, threshold }: ChunkPlan,
): Chunk[] {
  const groups: Sequence[][] = [];
  let longest = 0;
  for (const prompt of inOrder(prompts, threshold)) {
    const rows = (groups.at(-1)?.length ?? Infinity) + 1;
    longest = Math.max(longest, prompt.ids.length);
    if (rows <= Math.ceil(prompts.length / workers) && rows * (longest + maxTokens) <= chunkNodes) {
      groups.at(-1)!.push(prompt);
    } else {
      groups.push([prompt]);
      longest = prompt.ids.length;
    }
  }
  return groups.map((group) => toChunk(group, threshold));
}

export function toChunk(sequences: Sequence[], threshold: number): Chunk {
  return { sequences, nodes: addedNodes(sequences, threshold).reduce((a, b) => a + b, 0) };
}

function addedNodes(sorted: Sequence[], threshold: number): number[] {
  return sorted.map(({ ids }, i) => ids.length - (i && sharedNodes(sorted[i - 1].ids, ids, threshold)));
}

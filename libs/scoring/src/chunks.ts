import { compareSequences, sharedNodes, type Sequence } from '@hallumetry/internals';
import { pairs, sum } from 'd3-array';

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
const LONG_PREFIX = 128;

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
  // Sequences that all have the same tokens add none to that.
  const total = Math.max(1, sum(added));
  const rounds = Math.ceil(total / (chunkNodes * workers));
  const count = Math.min(rounds * workers, Math.ceil(total / WORTH_A_WORKER));

  const groups: Sequence[][] = Array.from({ length: count }, () => []);
  let before = 0;
  for (const [start, end] of uncut(sorted, added, chunkNodes / 2, threshold)) {
    const nodes = sum(added.slice(start, end));
    groups[Math.min(count - 1, Math.floor(((before + nodes / 2) * count) / total))].push(...sorted.slice(start, end));
    before += nodes;
  }
  return groups.filter((group) => group.length > 0).map((group) => toChunk(group, threshold));
}

/** Runs of sequences that go on from a long prefix of their own, which a cut would run twice. Each adds at most `room`. */
function uncut(sorted: Sequence[], added: number[], room: number, threshold: number): [number, number][] {
  const shared = (a: number, b: number): number => sharedNodes(sorted.at(a)!.ids, sorted.at(b)!.ids, threshold);
  const common = sorted.length > 0 ? shared(0, -1) : 0;
  const starts: number[] = [];
  let nodes = 0;
  sorted.forEach((_, i) => {
    nodes += added[i];
    if (i > 0 && (added[i] === 0 || (nodes <= room && shared(i - 1, i) - common > LONG_PREFIX))) return;
    starts.push(i);
    nodes = 0;
  });
  return pairs([...starts, sorted.length]);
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

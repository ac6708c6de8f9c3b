import type { Architecture } from '../architecture.js';
import { readElements } from './safetensors.js';
import type { Nodes } from './tree.js';
import type { Update, Weights } from './weights.js';

/** Fills `hidden` with the first block's input [nodes, width], read from disk a row at a time. */
export function embed(
  { width, embeddingScale }: Architecture,
  { embedding, positions, updates }: Weights,
  { ids, depth }: Nodes,
  hidden: Float32Array,
): void {
  const position = new Float32Array(width);
  const scale = Math.fround(embeddingScale);
  ids.forEach((id, node) => {
    const row = hidden.subarray(node * width, (node + 1) * width);
    readElements(embedding, row, id * width);
    if (positions) readElements(positions, position, depth[node] * width);
    for (let i = 0; i < width; i++) row[i] = row[i] * scale + position[i];
  });
  if (updates?.embedding) addUpdate(hidden, ids, updates.embedding, scale);
}

/** Adds to each node its token's column of scale·BA. A has a column for every token, so it is read a row at a time. */
function addUpdate(hidden: Float32Array, ids: Nodes['ids'], { a, b, scale }: Update, embeddingScale: number): void {
  const [[rank, vocabulary], [width]] = [a.shape, b.shape];
  const [rowOfA, wholeB] = [new Float32Array(vocabulary), new Float32Array(width * rank)];
  readElements(b, wholeB);
  for (let k = 0; k < rank; k++) {
    readElements(a, rowOfA, k * vocabulary);
    ids.forEach((id, node) => {
      const amount = embeddingScale * scale * rowOfA[id];
      for (let i = 0; i < width; i++) hidden[node * width + i] += amount * wholeB[i * rank + k];
    });
  }
}

import type { Architecture } from '../architecture.js';
import { readElements } from './safetensors.js';
import type { Nodes } from './tree.js';
import type { Weights } from './weights.js';

/** The first block's input [nodes, width], read from disk a row at a time. */
export function embed(
  { width, embeddingScale }: Architecture,
  { embedding, positions }: Weights,
  { ids, depth }: Nodes,
): Float32Array {
  const hidden = new Float32Array(ids.length * width);
  const position = new Float32Array(width);
  const scale = Math.fround(embeddingScale);
  ids.forEach((id, node) => {
    const row = hidden.subarray(node * width, (node + 1) * width);
    readElements(embedding, row, id * width);
    if (positions) readElements(positions, position, depth[node] * width);
    for (let i = 0; i < width; i++) row[i] = row[i] * scale + position[i];
  });
  return hidden;
}

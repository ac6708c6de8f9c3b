import type { Architecture } from '../architecture.js';
import type { Device } from './session.js';
import { countElements, type Weights } from './weights.js';

export interface TileSizes {
  /** The most nodes that pass a block together. */
  tileNodes: number;
  /** The most nodes that attend together. */
  packNodes: number;
  /** About the most attention scores in one tile, unless it is a single pack. */
  tileScores: number;
}

export function tileSizes({ blocks }: Weights, device: Device): TileSizes {
  // On a GPU a tile is a whole chunk, unless its sequences are long, so that a streamed block goes up once.
  if (device !== 'cpu') return { tileNodes: 6144, packNodes: 256, tileScores: 1 << 26 };
  // A small block's activations fit in the processor's cache. A large one needs more nodes to be worth its reading.
  const elements = countElements(blocks[0].values());
  return { tileNodes: elements < 1 << 23 ? 384 : 768, packNodes: 64, tileScores: Math.max(1 << 22, elements / 8) };
}

/** What an engine's parts take in memory, in bytes. */
export interface Footprint {
  /** One block's weights, and the output head's. */
  block: number;
  head: number;
  /** The activations of a pass. */
  pass: number;
  /** For one token in every layer: its keys and values, and its hidden states. */
  keys: number;
  states: number;
}

export function footprintOf(model: Architecture, weights: Weights, device: Device): Footprint {
  const { layers, width, mlpWidth, keyValueHeads, headWidth } = model;
  const { tileNodes, tileScores } = tileSizes(weights, device);
  const bytes = Float32Array.BYTES_PER_ELEMENT;
  // A GPU returns every layer's hidden states at once.
  const states = tileNodes * width * (device === 'cpu' ? 12 : 8 + layers.length);
  return {
    block: bytes * countElements(weights.blocks[0].values()),
    head: bytes * countElements([weights.head]),
    pass: bytes * (states + 3 * tileNodes * mlpWidth + 4 * tileScores),
    keys: bytes * layers.length * 2 * keyValueHeads * headWidth,
    states: bytes * layers.length * width,
  };
}

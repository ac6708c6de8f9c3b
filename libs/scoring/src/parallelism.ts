import { availableParallelism, totalmem } from 'node:os';
import type { Architecture, Device } from '@hallumetry/internals';

export interface Parallelism {
  workers: number;
  /** For each worker's operators. */
  threads: number;
  chunkNodes: number;
}

const MEMORY_FOR_WORKERS = 1.1e9;
const WORKER_OVERHEAD = 1.5e8;

/**
 * Each worker holds one block's weights. A small model gets a worker for each core, so that eigenvalues are
 * parallel too; a large one, whose time is all matrix products, gets fewer workers with more threads.
 */
export function planParallelism(device: Device, blockParameters: number, cores = availableParallelism()): Parallelism {
  if (device !== 'cpu') return { workers: 1, threads: cores, chunkNodes: 4096 };
  const blockBytes = blockParameters * Float32Array.BYTES_PER_ELEMENT;
  const affordable = Math.max(1, Math.floor(MEMORY_FOR_WORKERS / (blockBytes + WORKER_OVERHEAD)));
  const threads = Math.ceil(cores / affordable);
  return { workers: Math.floor(cores / threads), threads, chunkNodes: 2048 };
}

/** Roughly how many nodes could pass a block while a Gram matrix is reduced. It only balances the workers' loads. */
export function eigenvalueCost(size: number, blockParameters: number): number {
  return (4 * size ** 3 + 600 * size ** 2) / blockParameters;
}

// Reached only if every answer runs to its limit.
const SHARE_OF_MEMORY_FOR_KEYS = 0.7;
// A larger chunk reads the weights less often, but a killed run loses it whole.
const MOST_GENERATING_NODES = 8192;

/** How many nodes' keys and values a worker may keep while it generates. */
export function nodesInMemory({ layers, keyValueHeads, headWidth }: Architecture, workers: number): number {
  const nodeBytes = 2 * layers.length * keyValueHeads * headWidth * Float32Array.BYTES_PER_ELEMENT;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(MOST_GENERATING_NODES, (SHARE_OF_MEMORY_FOR_KEYS * memory) / workers / nodeBytes);
}

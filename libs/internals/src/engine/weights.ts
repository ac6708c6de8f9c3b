import type { Precision } from '@hallumetry/setup';
import type { ByteType } from '../architecture.js';
import type { Rounded } from './products.js';
import type { StoredTensor } from './safetensors.js';
import type { InputTensor } from './inputs.js';

/** Tensors by the name of the graph input that each feeds. */
export type TensorGroup = Map<string, StoredTensor>;

/** An adapter's change to a matrix [to, from]: scale·BA, with A [rank, from] and B [to, rank]. */
export interface Update {
  a: StoredTensor;
  b: StoredTensor;
  scale: number;
}

/** Where every tensor that the model needs lies on disk. Plain data, so that it can cross to a worker. */
export interface Weights {
  embedding: StoredTensor;
  positions?: StoredTensor;
  blocks: TensorGroup[];
  finalNorm: TensorGroup;
  head: StoredTensor;
  /** Every block has updates for the same linears, by their names. */
  updates?: { embedding?: Update; blocks: Map<string, Update>[]; head?: Update };
  /** Default: `float32`. */
  precision?: Precision;
  /** In int8. Default: `uint8`. */
  byteType?: ByteType;
  /** The matrices in int8, by `keyOf`, if a file could be kept of them. */
  converted?: Map<string, Rounded<StoredTensor>>;
}

/** A group with its updates' factors, under the names that `withUpdate` gives its inputs. */
export function withFactors(group: TensorGroup, updates: Map<string, Update>): TensorGroup {
  const factors = [...updates].flatMap(([name, { a, b }]) => Object.entries({ [`${name}.a`]: a, [`${name}.b`]: b }));
  return new Map([...group, ...factors]);
}

/** The remaining inputs of `withUpdate`. */
export function updateScales(updates: Map<string, Update>): Record<string, InputTensor> {
  return Object.fromEntries(
    [...updates].map(([name, { scale }]) => [`${name}.scale`, { data: Float32Array.of(scale), shape: [1] }]),
  );
}

export function countElements(tensors: Iterable<StoredTensor>): number {
  return [...tensors].reduce((total, { shape }) => total + shape.reduce((a, b) => a * b, 1), 0);
}

/** A tied head counts once. */
export function countParameters({ embedding, positions, blocks, finalNorm, head }: Weights): number {
  const grouped = [...blocks, finalNorm].flatMap((group) => [...group.values()]);
  return countElements(new Set([embedding, positions ?? embedding, head, ...grouped]));
}

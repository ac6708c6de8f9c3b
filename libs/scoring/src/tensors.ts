import type { Architecture, Sequence } from '@hallumetry/internals';
import { sum } from 'd3-array';
import { finite } from './measuring/finite.js';
import { attentionMaps } from './measuring/layer-reader.js';
import { tokensOf } from './measuring/spans.js';
import type { Failure, Tensor, TensorName, TensorRequest, Tensors } from './types.js';
import { type Kept, resultsOf } from './worker/kept.js';

/** The most that one pair's tensors may take, since they are in memory together. */
export const MAX_TENSOR_BYTES = 2e9;

/** About how much of several pairs' internals is in memory at once. */
export const BATCH_BYTES = 2.5e8;

export interface TensorLayout extends TensorRequest {
  model: Architecture;
  layers: readonly number[];
}

function shapeOf(name: TensorName, sequence: Sequence, { model, layers, tokens }: TensorLayout): number[] {
  const all = sequence.ids.length;
  const chosen = all - tokensOf(sequence, tokens).start;
  const shapes = {
    hidden: [layers.length, chosen, model.width],
    attention: [layers.length, model.heads, chosen, all],
    log_prob: [chosen],
  };
  return shapes[name];
}

const elements = (shape: number[]): number => shape.reduce((a, b) => a * b);

export function tensorBytes(sequence: Sequence, layout: TensorLayout): number {
  return Float32Array.BYTES_PER_ELEMENT * sum(layout.tensors, (name) => elements(shapeOf(name, sequence, layout)));
}

/** The sequence, or why its tensors cannot be held. */
export function withinMemory(sequence: Sequence | Failure, layout: TensorLayout): Sequence | Failure {
  const bytes = 'error' in sequence ? 0 : tensorBytes(sequence, layout);
  if (bytes <= MAX_TENSOR_BYTES) return sequence;
  const [size, limit] = [(bytes / 1e9).toFixed(1), MAX_TENSOR_BYTES / 1e9];
  return {
    error: `The pair's internals take ${size} GB, past the limit of ${limit} GB. Ask for fewer layers or tokens.`,
  };
}

/** Cuts a list, in order, into batches whose tensors fit in memory together. */
export function batchesOf(encoded: (Sequence | Failure)[], layout: TensorLayout): (Sequence | Failure)[][] {
  const batches: (Sequence | Failure)[][] = [];
  let room = 0;
  for (const each of encoded) {
    const bytes = 'error' in each ? 0 : tensorBytes(each, layout);
    if (batches.length === 0 || bytes > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)!.push(each);
    room -= bytes;
  }
  return batches;
}

/** One sequence's tensors, out of what was kept of its chunk. */
export function tensorsOf(sequence: Sequence, index: number, kept: Kept, layout: TensorLayout): Tensors {
  const span = kept.spans[index];
  const layers = layout.layers.map((layer) => resultsOf(kept.layers.get(layer)!));
  function* parts(name: TensorName): Generator<ArrayLike<number>> {
    if (name === 'log_prob') return yield kept.logProb[index];
    for (const layer of layers) {
      if (name === 'attention') yield attentionMaps(layer, span, layout.model.heads);
      else yield* Array.from(span.nodes, layer.stateOf);
    }
  }
  function tensor(name: TensorName): Tensor {
    const shape = shapeOf(name, sequence, layout);
    const data = new Float32Array(elements(shape));
    let filled = 0;
    for (const part of parts(name)) {
      data.set(part, filled);
      filled += part.length;
    }
    data.forEach(finite);
    return { data, shape };
  }
  return Object.fromEntries(layout.tensors.map((name) => [name, tensor(name)]));
}

import type { Architecture } from '../architecture.js';
import { afterAttention, beforeAttention, finalNorm } from './block.js';
import type { Graph } from './graph.js';
import { ELEMENT_BYTES, readElements, readHeader, type StoredTensor } from './safetensors.js';
import type { Tensor } from './session.js';

/** Tensors by the name of the graph input that each feeds. */
export type TensorGroup = Map<string, StoredTensor>;

/** Where every tensor that the model needs lies on disk. Plain data, so that it can cross to a worker. */
export interface Weights {
  embedding: StoredTensor;
  positions?: StoredTensor;
  blocks: TensorGroup[];
  finalNorm: TensorGroup;
  head: StoredTensor;
}

/** Reads only the files' headers, so that a checkpoint that does not fit its config fails before any work is done. */
export function locateWeights(model: Architecture, files: string[]): Weights {
  const stored = new Map(files.flatMap((file) => [...readHeader(file)]));
  const { modules, width, vocabulary } = model;

  function find(name: string, shape: number[]): StoredTensor {
    const tensor = stored.get(modules.prefix + name) ?? stored.get(name);
    if (!tensor) {
      throw new Error(`The weights have no tensor ${name}, which config.json calls for. Use a complete checkpoint.`);
    }
    if (!Object.hasOwn(ELEMENT_BYTES, tensor.dtype)) {
      throw new Error(`Tensor ${name} is stored as ${tensor.dtype}. Use weights in bfloat16, float16 or float32.`);
    }
    if (String(tensor.shape) !== String(shape)) {
      throw new Error(
        `Tensor ${name} has shape [${tensor.shape}], but config.json calls for [${shape}]. ` +
          'Use the config that came with these weights.',
      );
    }
    return tensor;
  }
  const group = (graphs: Graph[], prefix = ''): TensorGroup =>
    new Map(graphs.flatMap(({ weights }) => [...weights]).map(([name, shape]) => [name, find(prefix + name, shape)]));

  const blockGraphs = [beforeAttention(model), afterAttention(model)];
  const embedding = find(`${modules.embedding}.weight`, [vocabulary, width]);
  const head = `${modules.head}.weight`;
  return {
    embedding,
    positions: modules.positions ? find(`${modules.positions}.weight`, [model.context, width]) : undefined,
    blocks: model.layers.map((_, layer) => group(blockGraphs, `${modules.blocks}.${layer}.`)),
    finalNorm: group([finalNorm(model)]),
    head: model.tied && !stored.has(head) ? embedding : find(head, [vocabulary, width]),
  };
}

/** Reads a group as float32, into the buffers of `reused` where it has them. */
export function loadGroup(group: TensorGroup, reused: Record<string, Tensor> = {}): Record<string, Tensor> {
  for (const [name, tensor] of group) {
    reused[name] ??= { data: new Float32Array(countElements([tensor])), shape: tensor.shape };
    readElements(tensor, reused[name].data as Float32Array);
  }
  return reused;
}

export function countElements(tensors: Iterable<StoredTensor>): number {
  return [...tensors].reduce((total, { shape }) => total + shape.reduce((a, b) => a * b, 1), 0);
}

/** A tied head counts once. */
export function countParameters({ embedding, positions, blocks, finalNorm, head }: Weights): number {
  const grouped = [...blocks, finalNorm].flatMap((group) => [...group.values()]);
  return countElements(new Set([embedding, positions ?? embedding, head, ...grouped]));
}

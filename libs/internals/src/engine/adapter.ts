// LoRA (Hu et al. 2021), as peft stores it: a matrix W acts as W + scale·BA. The factors are applied beside W and never
// merged into it, since a block's weights go from the file to the graph as they are.
import type { Architecture } from '../architecture.js';
import { ELEMENT_BYTES, readHeader, type StoredTensor } from './safetensors.js';
import type { Update, Weights } from './weights.js';

/** A regular expression over a module's whole name, or a list of names' endings. */
type ModuleChoice = string | string[];

export interface LoraSettings {
  /** All that changes a result, given the tensors. `ranks` and `alphas` are exceptions, by a pattern for a name's end. */
  scaling: {
    rank: number;
    alpha: number;
    rankStabilized: boolean;
    ranks: Record<string, number>;
    alphas: Record<string, number>;
  };
  targets: ModuleChoice;
  excluded: ModuleChoice;
  /** The blocks that may be adapted; empty for all. */
  layers: number[];
}

export interface Adapter extends LoraSettings {
  /** The absolute path of its safetensors file. */
  file: string;
}

const WAY_OUT = "Merge the adapter into its base with peft's merge_and_unload, and name the saved folder.";

function isChosen(choice: ModuleChoice, module: string): boolean {
  if (typeof choice === 'string') return new RegExp(`^(?:${choice})$`).test(module);
  return choice.some((ending) => `.${module}`.endsWith(`.${ending}`));
}

function isTarget({ targets, excluded, layers }: LoraSettings, module: string, layer?: number): boolean {
  const inLayers = layer === undefined || layers.length === 0 || layers.includes(layer);
  return inLayers && isChosen(targets, module) && !isChosen(excluded, module);
}

function rankAndScale({ scaling }: LoraSettings, module: string): { rank: number; scale: number } {
  const exception = (byPattern: Record<string, number>): number | undefined =>
    Object.entries(byPattern).find(([pattern]) => isChosen(`(.*\\.)?(${pattern})`, module))?.[1];
  const rank = exception(scaling.ranks) ?? scaling.rank;
  const alpha = exception(scaling.alphas) ?? scaling.alpha;
  return { rank, scale: alpha / (scaling.rankStabilized ? Math.sqrt(rank) : rank) };
}

/** The base's weights with the adapter's updates, and with the tensors that it stores whole. Reads only a header. */
export function adaptWeights(model: Architecture, base: Weights, adapter: Adapter): Weights {
  const { modules, width, vocabulary } = model;
  const unused = new Map(
    [...readHeader(adapter.file)].map(([name, tensor]) => [name.replace(/^base_model\.model\./, ''), tensor]),
  );

  function take(name: string, shape: number[]): StoredTensor | undefined {
    const tensor = unused.get(name);
    if (!tensor) return undefined;
    if (!Object.hasOwn(ELEMENT_BYTES, tensor.dtype)) {
      throw new Error(`The adapter's ${name} is stored as ${tensor.dtype}. Save it in bfloat16, float16 or float32.`);
    }
    if (String(tensor.shape) !== String(shape)) {
      throw new Error(
        `The adapter's ${name} has shape [${tensor.shape}], but its rank and base call for [${shape}]. ` +
          `It was trained on another base, or with added tokens. ${WAY_OUT}`,
      );
    }
    unused.delete(name);
    return tensor;
  }

  /** Peft puts `base_layer` in the name of a tensor whose module it has wrapped. */
  const wrapped = (name: string, shape: number[]): StoredTensor | undefined =>
    take(name.replace(/\.\w+$/, '.base_layer$&'), shape);
  const replaced = (name: string, tensor: StoredTensor): StoredTensor =>
    take(name, tensor.shape) ?? wrapped(name, tensor.shape) ?? tensor;

  function update(module: string, [to, from]: number[], layer?: number): Update | undefined {
    const { rank, scale } = rankAndScale(adapter, module);
    const factor = (letter: string, shape: number[]): StoredTensor | undefined =>
      take(module === embedding ? `${module}.lora_embedding_${letter}` : `${module}.lora_${letter}.weight`, shape);
    const [a, b] = [factor('A', [rank, from]), factor('B', [to, rank])];
    if (!a && !b) return undefined;
    if (!a || !b) throw new Error(`The adapter has only one of the two factors of ${module}. Get a complete copy.`);
    if (!isTarget(adapter, module, layer)) {
      throw new Error(
        `The adapter has factors for ${module}, which its target_modules, exclude_modules or layers_to_transform ` +
          'leave out. Use the adapter_config.json that came with it.',
      );
    }
    return { a, b, scale };
  }

  const embedding = modules.prefix + modules.embedding;
  const blockPrefix = (layer: number): string => `${modules.prefix}${modules.blocks}.${layer}.`;
  const blockUpdates = base.blocks.map((group, layer) => {
    const updates = new Map<string, Update>();
    for (const [name, { shape }] of group) {
      if (shape.length !== 2) continue;
      const linear = name.replace(/\.weight$/, '');
      const found = update(
        blockPrefix(layer) + linear,
        model.matrices === 'out-in' ? shape : shape.toReversed(),
        layer,
      );
      if (found) updates.set(linear, found);
    }
    return updates;
  });
  // One graph serves every block, so a block that lacks an update borrows another's factors, at a scale of 0.
  const idle = blockUpdates.flatMap((updates) =>
    [...updates].map(([name, each]) => [name, { ...each, scale: 0 }] as const),
  );

  // A wrapped embedding or head is still tied to the other, whereas one in `modules_to_save` is a copy.
  const ends = [embedding, modules.head].map((name) => `${name}.weight`);
  const tied =
    base.head === base.embedding ? ends.map((name) => wrapped(name, base.head.shape)).find(Boolean) : undefined;
  const replaceAll = (group: Map<string, StoredTensor>, prefix: string): Map<string, StoredTensor> =>
    new Map([...group].map(([name, tensor]) => [name, replaced(prefix + name, tensor)]));
  const weights: Weights = {
    embedding: replaced(ends[0], tied ?? base.embedding),
    positions: base.positions && replaced(`${modules.prefix}${modules.positions}.weight`, base.positions),
    blocks: base.blocks.map((group, layer) => replaceAll(group, blockPrefix(layer))),
    finalNorm: replaceAll(base.finalNorm, modules.prefix),
    head: replaced(ends[1], tied ?? base.head),
    updates: {
      embedding: update(embedding, [width, vocabulary]),
      blocks: blockUpdates.map((updates) => new Map([...idle, ...updates])),
      head: update(modules.head, [vocabulary, width]),
    },
  };

  const [stray] = unused.keys();
  if (stray) throw new Error(`The adapter has a tensor ${stray}, which cannot be applied to its base. ${WAY_OUT}`);
  return weights;
}

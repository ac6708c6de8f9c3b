import type { Architecture, Layer, Rotary } from '../architecture.js';
import { afterAttention, attention, beforeAttention } from './block.js';
import { embed } from './embed.js';
import { createHead, type Head } from './head.js';
import { evenParts, keepAncestors, packMask } from './pack.js';
import { rotaryTables, type RotaryTables } from './rotary-tables.js';
import { createSession, rowsOf, type Placement, type Tensor } from './session.js';
import type { Tree } from './tree.js';
import { loadGroup, type Weights } from './weights.js';

/** A block's results for every node of a tree. The arrays are overwritten by the next block. */
export interface LayerState {
  layer: number;
  /** [nodes, width] */
  hidden: Float32Array;
  /** [nodes]: the mean over heads of ln A[j,j]. */
  logDiagonal: Float32Array;
}

export interface Engine {
  /** Runs the blocks one at a time, for as long as the caller iterates. `checkStop` may throw to end it early. */
  forward(tree: Tree, checkStop: () => void): AsyncGenerator<LayerState>;
  logProbabilities: Head['logProbabilities'];
  release(): Promise<void>;
}

// A tile is what passes the matrix products together, and a pack is what attends together. On a GPU the tile is
// the whole tree, so that a block's weights are uploaded once.
const CPU_SIZES = { tileNodes: 512, packNodes: 64 };
const GPU_SIZES = { tileNodes: 1 << 20, packNodes: 256 };

export async function createEngine(model: Architecture, weights: Weights, placement: Placement): Promise<Engine> {
  const { width, heads, keyValueHeads, headWidth } = model;
  const queryWidth = heads * headWidth;
  const keyWidth = keyValueHeads * headWidth;
  const { tileNodes, packNodes } = placement.device === 'cpu' ? CPU_SIZES : GPU_SIZES;
  const before = await createSession(beforeAttention(model), placement);
  const attend = await createSession(attention(model), placement);
  const after = await createSession(afterAttention(model), placement);
  const head = await createHead(model, weights, placement, tileNodes);
  const block: Record<string, Tensor> = {};

  async function* forward(tree: Tree, checkStop: () => void): AsyncGenerator<LayerState> {
    const nodes = tree.ids.length;
    const hidden = embed(model, weights, tree);
    const logDiagonal = new Float32Array(nodes);
    const mostKeys = tree.depth.reduce((a, b) => Math.max(a, b)) + packNodes;
    const keys = new Float32Array(mostKeys * keyWidth);
    const values = new Float32Array(mostKeys * keyWidth);
    const attended = new Float32Array(Math.min(nodes, tileNodes) * queryWidth);
    const tables = new Map<Rotary, RotaryTables>();

    function rotation({ rotary }: Layer, start: number, end: number): Record<string, Tensor> {
      if (!rotary) return {};
      if (!tables.has(rotary)) tables.set(rotary, rotaryTables(rotary, tree, headWidth));
      const { cos, sin } = tables.get(rotary)!;
      const shape = [end - start, 1, headWidth];
      return {
        cos: { ...rowsOf(cos, headWidth, start, end), shape },
        sin: { ...rowsOf(sin, headWidth, start, end), shape },
      };
    }

    for (const [layer, settings] of model.layers.entries()) {
      loadGroup(weights.blocks[layer], block);
      const scale = { data: Float32Array.of(settings.attentionScale), shape: [1] };
      for (const tile of evenParts({ start: 0, end: nodes }, tileNodes)) {
        checkStop();
        const inputs = { ...block, hidden: rowsOf(hidden, width, tile.start, tile.end) };
        const { query, key, value } = await before.run({ ...inputs, ...rotation(settings, tile.start, tile.end) });

        for (const pack of evenParts(tile, packNodes)) {
          const [from, to] = [pack.start - tile.start, pack.end - tile.start];
          const past = tree.depth[pack.start];
          keys.set(key.subarray(from * keyWidth, to * keyWidth), past * keyWidth);
          values.set(value.subarray(from * keyWidth, to * keyWidth), past * keyWidth);
          const result = await attend.run({
            query: rowsOf(query, queryWidth, from, to),
            key: rowsOf(keys, keyWidth, 0, past + to - from),
            value: rowsOf(values, keyWidth, 0, past + to - from),
            scale,
            ...packMask(tree, pack, settings.window),
          });
          attended.set(result.attended, from * queryWidth);
          logDiagonal.set(result.logDiagonal, pack.start);
          keepAncestors(tree, pack, keys, keyWidth);
          keepAncestors(tree, pack, values, keyWidth);
        }

        const { output } = await after.run({
          ...inputs,
          attended: rowsOf(attended, queryWidth, 0, tile.end - tile.start),
        });
        hidden.set(output, tile.start * width);
      }
      yield { layer, hidden, logDiagonal };
    }
  }

  return {
    forward,
    logProbabilities: head.logProbabilities,
    async release() {
      await Promise.all([before, attend, after, head].map((each) => each.release()));
    },
  };
}

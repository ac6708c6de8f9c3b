import type { Architecture } from '../architecture.js';
import { afterAttention, attention, beforeAttention } from './block.js';
import { embed } from './embed.js';
import { createHead, type Head } from './head.js';
import { evenParts } from './pack.js';
import { rotations } from './rotary-tables.js';
import { createSession, rowsOf, type Placement, type Session, type Tensor } from './session.js';
import { treeAttention, type AttentionResults, type KeyValue } from './tree-attention.js';
import { nodesFrom, type Nodes } from './tree.js';
import { loadGroup, loadUpdates, type Weights } from './weights.js';

/** A block's results for every node of a tree. The arrays are overwritten by the next block. */
export interface LayerState {
  layer: number;
  /** [nodes, width] */
  hidden: Float32Array;
  /** [nodes]: the mean over heads of ln A[j,j]. */
  logDiagonal: Float32Array;
  /** For each node asked for: its weights [heads, depth + 1] on its ancestors and itself. These are never overwritten. */
  attention: Map<number, Float32Array>;
}

export interface ForwardOptions {
  /** With this, only the nodes that it lacks are run and returned, and are added to it. */
  past?: Past;
  /** The nodes whose attention weights are to leave the graph, at a layer. Default: none. */
  attentionAt?(layer: number): Iterable<number>;
}

/** [layer][node]: the keys and values of the nodes that have passed already, for a tree that grows. */
export type Past = KeyValue[][];

export interface Engine {
  /** Runs the blocks one at a time, for as long as the caller iterates. `checkStop` may throw to end it early. */
  forward(tree: Nodes, checkStop: () => void, options?: ForwardOptions): AsyncGenerator<LayerState>;
  mostLikely: Head['mostLikely'];
  logProbabilities: Head['logProbabilities'];
  release(): Promise<void>;
}

// A tile is what passes the matrix products together, and a pack is what attends together. On a GPU the tile is
// the whole tree, so that a block's weights are uploaded once.
const CPU_SIZES = { tileNodes: 768, packNodes: 64 };
const GPU_SIZES = { tileNodes: 1 << 20, packNodes: 256 };

export async function createEngine(model: Architecture, weights: Weights, placement: Placement): Promise<Engine> {
  const { width, heads, headWidth } = model;
  const { tileNodes, packNodes } = placement.device === 'cpu' ? CPU_SIZES : GPU_SIZES;
  const adapted = [...(weights.updates?.blocks[0].keys() ?? [])];
  const before = await createSession(beforeAttention({ ...model, adapted }), placement);
  const during = await createSession(attention(model), placement);
  const after = await createSession(afterAttention({ ...model, adapted }), placement);
  const head = await createHead(model, weights, placement, tileNodes);
  let duringWithMaps: Session | undefined;
  const block: Record<string, Tensor> = {};

  async function* forward(
    tree: Nodes,
    checkStop: () => void,
    options: ForwardOptions = {},
  ): AsyncGenerator<LayerState> {
    const { past, attentionAt } = options;
    const session = attentionAt ? (duringWithMaps ??= await createSession(attention(model, true), placement)) : during;
    const first = past?.[0]?.length ?? 0;
    const nodes = nodesFrom(tree, first);
    const hidden = embed(model, weights, nodes);
    const logDiagonal = new Float32Array(nodes.ids.length);
    const rotation = rotations(nodes, model);
    const attend = treeAttention(model, session, tree, { first, packNodes, tileNodes });

    for (const [layer, settings] of model.layers.entries()) {
      loadGroup(weights.blocks[layer], block);
      loadUpdates(weights.updates?.blocks[layer] ?? [], block);
      const wanted = Array.from(attentionAt?.(layer) ?? [], (node) => [node, new Float32Array()] as const);
      const results: AttentionResults = { logDiagonal, attention: new Map(wanted) };
      for (const tile of evenParts({ start: 0, end: nodes.ids.length }, tileNodes)) {
        checkStop();
        const inputs = { ...block, hidden: rowsOf(hidden, width, tile.start, tile.end) };
        const projected = await before.run({ ...inputs, ...rotation(settings.rotary, tile) });
        const attended = await attend(projected, tile, settings, results, past && (past[layer] ??= []));
        const { output } = await after.run({ ...inputs, attended: rowsOf(attended, heads * headWidth) });
        hidden.set(output, tile.start * width);
      }
      yield { layer, hidden, ...results };
    }
  }

  return {
    forward,
    logProbabilities: head.logProbabilities,
    mostLikely: head.mostLikely,
    async release() {
      await Promise.all([before, during, duringWithMaps, after, head].map((each) => each?.release()));
    },
  };
}

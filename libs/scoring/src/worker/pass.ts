import {
  buildTree,
  type ForwardOptions,
  lengthThreshold,
  type Sequence,
  type Tree,
} from '@hallumetry/internals/engine';
import { attentionKeeper, type AttentionRequest, type AttentionRows } from '../measuring/attention-rows.js';
import { finite } from '../measuring/finite.js';
import type { LayerResults } from '../measuring/layer-reader.js';
import { distinctNodes, type SpanNodes } from '../measuring/spans.js';
import type { TaskContext } from './context.js';

export function treeOf(sequences: Sequence[], { model }: TaskContext): Tree {
  return buildTree(
    sequences.map(({ ids }) => ids),
    lengthThreshold(model),
  );
}

export interface PassRequest extends AttentionRequest {
  layers: readonly number[];
  /** Whether `onLayer` reads hidden states. */
  hidden: boolean;
  /** Called at each of `layers`. The results are overwritten by the next layer. */
  onLayer(results: LayerResults): void;
  /** The spans whose log-probabilities are needed. Without any, blocks past the last layer asked for are not run. */
  logProb?: SpanNodes[];
}

/** One forward pass. Returns ln p of each token of `logProb`'s spans; a sequence's first token is given, and has 0. */
export async function forwardPass(tree: Tree, request: PassRequest, context: TaskContext): Promise<Float64Array[]> {
  const { model, engine, checkStop, report } = context;
  const { width } = model;
  const lastLayer = request.logProb ? model.layers.length - 1 : Math.max(...request.layers);
  const isWanted = (layer: number): boolean => request.layers.includes(layer);
  const { nodes, keep } = attentionKeeper(request, model.heads);
  const rows = new Map<number, AttentionRows>(
    request.layers.map((layer) => [layer, { attention: new Map(), promptShares: new Map() }]),
  );
  const options: ForwardOptions = {
    lastLayer,
    hiddenAt: (layer) => request.hidden && isWanted(layer),
    ...(nodes.length > 0 && {
      attention: { nodes, at: isWanted, take: (layer, node, weights) => keep(rows.get(layer)!, node, weights) },
    }),
  };

  for await (const { hidden, ...state } of engine.forward(tree, checkStop, options)) {
    const stateOf = (node: number): Float32Array => hidden.subarray(node * width, (node + 1) * width);
    if (isWanted(state.layer)) request.onLayer({ ...state, ...rows.get(state.layer)!, stateOf });
    rows.delete(state.layer);
    if (state.layer === lastLayer)
      return request.logProb ? logProbabilities(request.logProb, tree, hidden, context) : [];
    report((state.layer + 1) / (lastLayer + 1));
  }
  return [];
}

async function logProbabilities(
  spans: SpanNodes[],
  tree: Tree,
  hidden: Float32Array,
  { engine, checkStop }: TaskContext,
): Promise<Float64Array[]> {
  const predicted = distinctNodes(spans).filter((node) => tree.parent[node] >= 0);
  const predictions = predicted.map((node) => ({ node: tree.parent[node], token: tree.ids[node] }));
  const values = await engine.logProbabilities(hidden, predictions, checkStop);
  const byNode = new Map(predicted.map((node, i) => [node, finite(values[i])]));
  return spans.map(({ nodes }) => Float64Array.from(nodes, (node) => byNode.get(node) ?? 0));
}

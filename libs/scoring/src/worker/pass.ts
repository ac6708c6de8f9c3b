import { buildTree, lengthThreshold, type Sequence, type Tree } from '@hallumetry/internals/engine';
import { finite } from '../measuring/finite.js';
import type { LayerResults, SpanNodes } from '../measuring/layer-reader.js';
import { distinctNodes } from '../measuring/spans.js';
import type { TaskContext } from './context.js';

export function treeOf(sequences: Sequence[], { model }: TaskContext): Tree {
  return buildTree(
    sequences.map(({ ids }) => ids),
    lengthThreshold(model),
  );
}

export interface PassRequest {
  layers: readonly number[];
  /** Whether `onLayer` reads hidden states. */
  hidden: boolean;
  /** Called at each of `layers`. The results are overwritten by the next layer. */
  onLayer(results: LayerResults): void;
  /** The spans whose attention maps are needed. */
  attention?: SpanNodes[];
  /** The spans whose log-probabilities are needed. Without any, blocks past the last layer asked for are not run. */
  logProb?: SpanNodes[];
}

/** One forward pass. Returns ln p of each token of `logProb`'s spans; a sequence's first token is given, and has 0. */
export async function forwardPass(tree: Tree, request: PassRequest, context: TaskContext): Promise<Float64Array[]> {
  const { model, engine, checkStop, report } = context;
  const { width } = model;
  const lastLayer = request.logProb ? model.layers.length - 1 : Math.max(...request.layers);
  const isWanted = (layer: number): boolean => request.layers.includes(layer);
  const options = {
    lastLayer,
    hiddenAt: (layer: number) => request.hidden && isWanted(layer),
    attention: request.attention && { nodes: distinctNodes(request.attention), at: isWanted },
  };

  for await (const { hidden, ...state } of engine.forward(tree, checkStop, options)) {
    const stateOf = (node: number): Float32Array => hidden.subarray(node * width, (node + 1) * width);
    if (isWanted(state.layer)) request.onLayer({ ...state, stateOf });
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

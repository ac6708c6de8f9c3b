import type { Sequence, Tree } from '@hallumetry/internals';
import { finite, type TaskContext } from './context.js';

/** −ln p(token) for each token of each sequence's response, from the last block's output. */
export async function surprisals(
  sequences: Sequence[],
  tree: Tree,
  hidden: Float32Array,
  { engine, checkStop }: TaskContext,
): Promise<number[][]> {
  const responses = sequences.map(({ responseStart }, i) => [...tree.paths[i].subarray(responseStart)]);
  const nodes = [...new Set(responses.flat())];
  const predictions = nodes.map((node) => ({ node: tree.parent[node], token: tree.ids[node] }));
  const logProbabilities = await engine.logProbabilities(hidden, predictions, checkStop);
  const byNode = new Map(nodes.map((node, i) => [node, finite(-logProbabilities[i])]));
  return responses.map((response) => response.map((node) => byNode.get(node)!));
}

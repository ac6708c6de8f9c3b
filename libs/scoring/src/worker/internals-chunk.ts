import type { Sequence } from '@hallumetry/internals/engine';
import { distinctNodes, spansOf } from '../measuring/spans.js';
import type { TensorRequest } from '../types.js';
import type { TaskContext } from './context.js';
import { type Kept, keepLayer } from './kept.js';
import { forwardPass, treeOf } from './pass.js';

/** Runs a chunk, and keeps only what the tensors asked for are made from. */
export async function internalsChunk(
  { sequences, tensors, tokens, layers: wanted }: TensorRequest & { sequences: Sequence[]; layers: readonly number[] },
  context: TaskContext,
): Promise<Kept> {
  const tree = treeOf(sequences, context);
  const spans = spansOf(sequences, tree, tokens);
  const layers: Kept['layers'] = new Map();
  const nodes = tensors.includes('hidden') ? distinctNodes(spans) : [];
  const predictions = await forwardPass(
    tree,
    {
      layers: wanted,
      hidden: nodes.length > 0,
      onLayer: (results) => layers.set(results.layer, keepLayer(results, nodes, context.model.width)),
      attention: tensors.includes('attention') ? spans : undefined,
      logProb: tensors.includes('log_prob') ? spans : undefined,
    },
    context,
  );
  return { spans, ...predictions, layers };
}

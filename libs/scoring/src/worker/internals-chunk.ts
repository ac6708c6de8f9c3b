import type { Sequence } from '@hallumetry/internals/engine';
import { spansOf } from '../measuring/spans.js';
import type { TensorRequest } from '../types.js';
import type { TaskContext } from './context.js';
import { type Kept, keepLayer } from './kept.js';
import { forwardPass, treeOf } from './pass.js';

/** Runs a chunk, and keeps only what the tensors asked for are made from. */
export async function internalsChunk(
  { sequences, tensors, tokens }: TensorRequest & { sequences: Sequence[] },
  context: TaskContext,
): Promise<Kept> {
  const tree = treeOf(sequences, context);
  const spans = spansOf(sequences, tree, tokens);
  const layers: Kept['layers'] = new Map();
  const logProb = await forwardPass(
    tree,
    {
      onLayer: (results) => layers.set(results.layer, keepLayer(results, tensors.includes('hidden') ? spans : [])),
      attention: tensors.includes('attention') ? spans : undefined,
      logProb: tensors.includes('log_prob') ? spans : undefined,
    },
    context,
  );
  return { spans, logProb, layers };
}

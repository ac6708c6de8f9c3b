import type { Pair, Sequence } from '@hallumetry/internals';
import { sum } from 'd3-array';
import { encodeAll, encodePair } from './encode.js';
import type { OpenModel } from './open-model.js';
import { type ChunkWork, runChunks } from './run-chunks.js';
import { batchesOf, type TensorLayout, tensorsOf, withinMemory } from './tensors.js';
import type { Failure, ScoreOptions, TensorRequest, Tensors } from './types.js';

/** Each pair's tokens and tensors, in order. Prefixes are shared within a batch that fits in memory. */
export async function* readInternals(
  { model, tokenizer, plan, pool, batched }: OpenModel,
  layers: readonly number[],
  pairs: readonly Pair[],
  { tensors, tokens, signal, onProgress }: TensorRequest & ScoreOptions,
): AsyncGenerator<(Sequence & Tensors) | Failure> {
  const layout: TensorLayout = { model, layers, tensors, tokens };
  const encoded = await encodeAll(pairs, (pair) => withinMemory(encodePair(pair, tokenizer, model), layout), signal);
  const work: ChunkWork<Tensors> = {
    plan,
    run: batched({ layers, tensors, tokens }, async (sequences, taskOptions) => {
      const kept = await pool.run('internalsChunk', { sequences, layers, tensors, tokens }, taskOptions);
      return sequences.map((sequence, index) => tensorsOf(sequence, index, kept, layout));
    }),
  };

  // Progress counts whole sequences, since how much a batch shares is not known before its turn.
  const tokensIn = (some: (Sequence | Failure)[]): number => sum(some, (each) => ('ids' in each ? each.ids.length : 0));
  const total = tokensIn(encoded);
  let before = 0;
  for (const batch of batchesOf(encoded, layout)) {
    const size = tokensIn(batch);
    const results = await runChunks(batch, work, {
      signal,
      onProgress: (now) =>
        onProgress?.({ done: before + Math.round(size * (now.done / now.total || 0)), cached: 0, total }),
    });
    before += size;
    for (const [i, result] of results.entries())
      yield 'error' in result ? result : { ...(batch[i] as Sequence), ...result };
  }
}

import type { Prompt } from '@hallumetry/internals';
import { max } from 'd3-array';
import { openCache } from './cache.js';
import { encodeAll, encodePrompt } from './encode.js';
import type { OpenModel } from './open-model.js';
import { type ChunkWork, runChunks } from './run-chunks.js';
import type { Failure, Generation, ScoreOptions } from './types.js';
import type { Answer } from './worker/generate-chunk.js';

export async function generate(
  { model, tokenizer, plan, pool, generatingNodes }: OpenModel,
  identity: object | undefined,
  prompts: readonly Prompt[],
  { maxTokens, ...options }: ScoreOptions & { maxTokens: number },
): Promise<(Generation | Failure)[]> {
  const encoded = await encodeAll(prompts, (each) => encodePrompt(each, tokenizer, model), options.signal);
  const stopIds = await tokenizer.stopIds();
  // Each answer has room in the key-value cache for the longest.
  const room = maxTokens + (max(encoded, (each) => ('ids' in each ? each.ids.length : 0)) ?? 0);
  const work: ChunkWork<Answer> = {
    plan: { ...plan, chunkNodes: generatingNodes, extraNodes: () => room, expect: () => plan.expect(Infinity) },
    cache: identity && openCache({ ...identity, maxTokens, stopIds }),
    run: (sequences, taskOptions) => pool.run('generateChunk', { sequences, maxTokens, stopIds }, taskOptions),
  };
  const answers = await runChunks(encoded, work, options);
  return answers.map((answer) => ('error' in answer ? answer : { ...answer, text: tokenizer.decode(answer.ids) }));
}

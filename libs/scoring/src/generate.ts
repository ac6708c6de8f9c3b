import type { Prompt } from '@hallumetry/internals';
import { openCache } from './cache.js';
import { encodeAll, encodePrompt } from './encode.js';
import type { OpenModel } from './open-model.js';
import { nodesInMemory } from './parallelism.js';
import { type ChunkWork, runChunks } from './run-chunks.js';
import type { Failure, Generation, ScoreOptions } from './types.js';
import type { Answer } from './worker/generate-chunk.js';

export async function generate(
  { model, tokenizer, plan, pool, identity }: OpenModel,
  prompts: readonly Prompt[],
  { maxTokens, ...options }: ScoreOptions & { maxTokens: number },
): Promise<(Generation | Failure)[]> {
  const encoded = await encodeAll(prompts, (each) => encodePrompt(each, tokenizer, model), options.signal);
  const stopIds = await tokenizer.stopIds();
  const work: ChunkWork<Answer> = {
    plan: { ...plan, chunkNodes: nodesInMemory(model, plan.workers), extraNodes: () => maxTokens },
    cache: identity && openCache({ ...identity, maxTokens, stopIds }),
    run: (sequences, taskOptions) => pool.run('generateChunk', { sequences, maxTokens, stopIds }, taskOptions),
  };
  const answers = await runChunks(encoded, work, options);
  return answers.map((answer) => ('error' in answer ? answer : { ...answer, text: tokenizer.decode(answer.ids) }));
}

import type { Sequence } from '@hallumetry/internals';
import type { RunChunk } from './batcher.js';
import type { Cache } from './cache.js';
import { type Chunk, type ChunkPlan, planChunks, toChunk } from './chunks.js';
import { runJobs, type Job } from './run-jobs.js';
import type { Failure, ScoreOptions } from './types.js';

export interface ChunkWork<Result> {
  plan: ChunkPlan;
  /** Default: `planChunks`. */
  cut?(sequences: Sequence[], plan: ChunkPlan): Chunk[];
  cache?: Cache<Result>;
  run: RunChunk<Result>;
  /** Gets what was computed of a chunk, once it is in the cache. Another chunk starts only when this ends. */
  after?(sequences: Sequence[], results: Result[]): Promise<void>;
}

/** Runs each distinct sequence once, so that ties stay ties, and keeps each chunk's results as it finishes. */
export async function runChunks<Result>(
  encoded: (Sequence | Failure)[],
  { plan, cut = planChunks, cache, run, after }: ChunkWork<Result>,
  options: ScoreOptions,
): Promise<(Result | Failure)[]> {
  const keys = new Map(encoded.filter((each) => 'ids' in each).map((sequence) => [sequence, keyOf(sequence)]));
  const distinct = new Map([...keys].map(([sequence, key]) => [key, sequence]));
  const cached = cache?.get([...distinct.keys()]);
  const results = new Map([...distinct.keys()].map((key, i) => [key, cached?.[i]]));

  // The plan ignores the cache, so that a resumed run has the same chunks, and the same rounding, as an unbroken one.
  const jobs: Job[] = [];
  let cachedNodes = 0;
  const chunks = cut([...distinct.values()], plan);
  plan.expect(chunks.length);
  for (const planned of chunks) {
    const missing = planned.sequences.filter((sequence) => !results.get(keys.get(sequence)!));
    const { nodes } = toChunk(missing, plan.threshold);
    cachedNodes += planned.nodes - nodes;
    if (missing.length === 0) continue;
    jobs.push({
      size: nodes,
      async run(taskOptions) {
        const computed = await run(missing, taskOptions);
        const missingKeys = missing.map((sequence) => keys.get(sequence)!);
        missingKeys.forEach((key, i) => results.set(key, computed[i]));
        cache?.set(missingKeys, computed);
        await after?.(missing, computed);
      },
    });
  }
  await runJobs(jobs, { cached: cachedNodes, atOnce: plan.atOnce }, options);
  return encoded.map((each) => ('ids' in each ? results.get(keys.get(each)!)! : each));
}

function keyOf({ ids, responseStart, answer, stateTokens, nllOnly }: Sequence): string {
  const answerAt = answer ? `:${answer.start}-${answer.end}` : '';
  return `${responseStart}:${ids.join()}${answerAt}${stateTokens ? JSON.stringify(stateTokens) : ''}${nllOnly ? ':nll' : ''}`;
}

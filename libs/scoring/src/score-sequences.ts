import type { Sequence } from '@hallumetry/internals';
import type { Cache } from './cache.js';
import { planChunks, toChunk, type ChunkPlan } from './chunks.js';
import type { Pool } from './pool.js';
import { runJobs, type Job } from './run-jobs.js';
import type { ScoreOptions, Scores } from './types.js';

/** Scores each distinct sequence once, so that ties stay ties, and keeps each chunk's scores as it finishes. */
export async function scoreSequences(
  sequences: Sequence[],
  { pool, plan, cache }: { pool: Pool; plan: ChunkPlan; cache?: Cache<Scores> },
  options: ScoreOptions,
): Promise<Scores[]> {
  const keys = sequences.map(keyOf);
  const distinct = new Map(keys.map((key, i) => [key, sequences[i]]));
  const scored = new Map([...distinct.keys()].map((key) => [key, cache?.get(key)]));

  // The plan ignores the cache, so that a resumed run has the same chunks, and the same rounding, as an unbroken one.
  const jobs: Job[] = [];
  let cachedNodes = 0;
  for (const planned of planChunks([...distinct.values()], plan)) {
    const missing = planned.sequences.filter((sequence) => !scored.get(keyOf(sequence)));
    const { nodes } = toChunk(missing, plan.threshold);
    cachedNodes += planned.nodes - nodes;
    if (missing.length === 0) continue;
    jobs.push({
      size: nodes,
      async run(taskOptions) {
        for (const [i, scores] of (await pool.run('scoreChunk', missing, taskOptions)).entries()) {
          const key = keyOf(missing[i]);
          scored.set(key, scores);
          cache?.set(key, scores);
        }
      },
    });
  }
  await runJobs(jobs, cachedNodes, options);
  return keys.map((key) => scored.get(key)!);
}

function keyOf({ ids, responseStart }: Sequence): string {
  return `${responseStart}:${ids.join()}`;
}

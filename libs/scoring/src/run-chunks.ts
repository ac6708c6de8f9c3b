import { setMaxListeners } from 'node:events';
import type { Sequence } from '@hallumetry/internals';
import { sum } from 'd3-array';
import pMap from 'p-map';
import type { RunChunk } from './batcher.js';
import type { Cache } from './cache.js';
import { type Chunk, type ChunkPlan, planChunks, toChunk } from './chunks.js';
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

/**
 * Runs each distinct sequence once, so that ties stay ties, and keeps each chunk's results as it finishes. If a chunk
 * fails the others are stopped, and then it throws.
 */
export async function runChunks<Result>(
  encoded: (Sequence | Failure)[],
  { plan, cut = planChunks, cache, run, after }: ChunkWork<Result>,
  { onProgress, signal }: ScoreOptions,
): Promise<(Result | Failure)[]> {
  signal?.throwIfAborted();
  const keys = new Map(encoded.filter((each) => 'ids' in each).map((sequence) => [sequence, keyOf(sequence)]));
  const distinct = new Map([...keys].map(([sequence, key]) => [key, sequence]));
  const found = cache?.get([...distinct.keys()]);
  const results = new Map([...distinct.keys()].map((key, i) => [key, found?.[i]]));

  // The plan ignores the cache, so that a resumed run has the same chunks, and the same rounding, as an unbroken one.
  const planned = cut([...distinct.values()], plan);
  plan.expect(planned.length);
  const isMissing = (sequence: Sequence): boolean => !results.get(keys.get(sequence)!);
  const left = planned.map(({ sequences }) => toChunk(sequences.filter(isMissing), plan.threshold));
  const [total, toDo] = [planned, left].map((chunks) => sum(chunks, ({ nodes }) => nodes));

  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  // `AbortSignal.any` would leave a trace of every call on a signal that outlives them.
  const passOnAbort = (): void => stopped.abort(signal!.reason);
  signal?.addEventListener('abort', passOnAbort);
  let done = total - toDo;
  function advance(nodes: number): void {
    done += nodes;
    try {
      if (!stopped.signal.aborted) onProgress?.({ done, cached: total - toDo, total });
    } catch (error) {
      stopped.abort(error);
    }
  }

  async function runOne({ sequences, nodes }: Chunk): Promise<void> {
    if (sequences.length === 0) return;
    let counted = 0;
    function onFraction(fraction: number): void {
      const before = counted;
      counted = Math.floor(fraction * nodes);
      advance(counted - before);
    }
    const computed = await run(sequences, { onFraction, signal: stopped.signal });
    const own = sequences.map((sequence) => keys.get(sequence)!);
    own.forEach((key, i) => results.set(key, computed[i]));
    cache?.set(own, computed);
    await after?.(sequences, computed);
    onFraction(1);
  }

  advance(0);
  await pMap(left, (chunk) => runOne(chunk).catch((error) => stopped.abort(error)), { concurrency: plan.atOnce });
  signal?.removeEventListener('abort', passOnAbort);
  stopped.signal.throwIfAborted();
  return encoded.map((each) => ('ids' in each ? results.get(keys.get(each)!)! : each));
}

function keyOf({ ids, responseStart, answer, stateTokens, along, nllOnly, draw }: Sequence): string {
  if (draw) return `${ids.join()}:${draw.seed}:${draw.sample}`;
  const answerAt = answer ? `:${answer.start}-${answer.end}` : '';
  const states = [stateTokens, along].map((each) => (each ? JSON.stringify(each) : '')).join('');
  return `${responseStart}:${ids.join()}${answerAt}${states}${nllOnly ? ':nll' : ''}`;
}

import { type AnyValue, type Internals, measures } from '@hallumetry/measures';
import { group, sum } from 'd3-array';
import { pairInternals } from './measuring/pair-internals.js';
import { type Undefined, undefinedWarning } from './measuring/undefined-warning.js';
import type { OpenModel } from './open-model.js';
import type { TaskOptions } from './pool.js';
import type { Scores } from './types.js';
import type { LayerScores } from './worker/measure-layer.js';
import type { ChunkResults, ChunkToScore } from './worker/score-chunk.js';

// With fewer sequences, handing a layer to another thread takes longer than measuring it.
const WORTH_HANDING_OVER = 4;

/** Runs a chunk. With measurers, the worker is free for the next chunk as soon as its pass ends. */
export async function runAndMeasure(
  { pool, measurers }: OpenModel,
  task: ChunkToScore,
  options: TaskOptions,
): Promise<ChunkResults> {
  const handed: Promise<LayerScores>[] = [];
  const handsOver = measurers && task.sequences.length >= WORTH_HANDING_OVER;
  const onLayer: TaskOptions['onLayer'] = (layer) => {
    const transfer = [layer.kept.states.buffer as ArrayBuffer];
    handed.push(measurers!().run('measureHandedLayer', layer, { signal: options.signal, transfer }));
    // A failure is thrown below, once the pass has ended.
    handed.at(-1)!.catch(() => {});
  };
  const results = await pool.run('scoreChunk', { ...task, handsOver }, { ...options, onLayer });
  return { ...results, measured: [...results.measured, ...(await Promise.all(handed))] };
}

/** Each sequence's scores over each span. */
export function scoresOf(task: ChunkToScore, results: ChunkResults): Scores[][] {
  const { spans, states, measured } = results;
  const { sequences, layers, statistics } = task;
  const byLayer = new Map(measured.map(({ layer, values }) => [layer, values]));
  const undefinedBySpan = group(
    measured.flatMap(({ undefinedAt }) => undefinedAt),
    ({ span }) => span,
  );

  return sequences.map(({ stateTokens, nllOnly }, sequence) =>
    task.spans.map((span, at): Scores => {
      if (nllOnly) return { tokens: results.logProb[sequence].length, nll: -sum(results.logProb[sequence]) };
      const i = at * sequences.length + sequence;
      const cases: Undefined[] = undefinedBySpan.get(i) ?? [];
      const values = statistics.map((name): [string, AnyValue] => {
        const measure = measures[name];
        if (measure.per !== 'pair') return [name, layers.map((layer) => byLayer.get(layer)![name]![i]) as AnyValue];
        const value = measure.compute(pairInternals(results, sequence, spans[i]) as Internals);
        if (value === null) cases.push({ name });
        return [name, value];
      });
      const statesAt = (_: unknown, place: number): Float32Array[] =>
        layers.map((layer) => states.get(layer)![sequence][place]);
      return {
        tokens: spans[i].nodes.length,
        ...Object.fromEntries(values),
        ...(stateTokens && at === 0 && { states: stateTokens.flatMap(statesAt) }),
        ...(cases.length > 0 && { warning: undefinedWarning(cases, layers, span) }),
      };
    }),
  );
}

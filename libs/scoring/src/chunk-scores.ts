import { type AnyValue, type Internals, measures } from '@hallumetry/measures';
import { group, range, sum } from 'd3-array';
import { pairInternals } from './measuring/pair-internals.js';
import type { Undefined } from './measuring/undefined-warning.js';
import type { Scores } from './types.js';
import type { ChunkResults, ChunkToScore } from './worker/score-chunk.js';

/** Scores as they are cached. Their warning is worded later, since a command and the API spell options differently. */
export interface BareScores extends Scores {
  undefinedAt?: Undefined[];
}

function projection(states: Float32Array[], weights: readonly number[]): number {
  return sum(states, (state, layer) => sum(state, (value, channel) => value * weights[layer * state.length + channel]));
}

/** Each sequence's scores over each span. */
export function scoresOf(task: ChunkToScore, results: ChunkResults): BareScores[][] {
  const { spans, states, measured } = results;
  const { sequences, layers, statistics } = task;
  const byLayer = new Map(measured.map(({ layer, values }) => [layer, values]));
  const undefinedBySpan = group(
    measured.flatMap(({ undefinedAt }) => undefinedAt),
    ({ span }) => span,
  );

  return sequences.map(({ stateTokens, along, nllOnly }, sequence) =>
    task.spans.map((_, at): BareScores => {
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
      const statesAt = (place: number, of: readonly number[]): Float32Array[] =>
        of.map((layer) => states.get(layer)![sequence][place]);
      const read = (places: number[]): Partial<Scores> =>
        along
          ? { projections: places.map((place) => projection(statesAt(place, along.layers), along.weights)) }
          : { states: places.flatMap((place) => statesAt(place, layers)) };
      return {
        tokens: spans[i].nodes.length,
        ...Object.fromEntries(values),
        ...(stateTokens && at === 0 && read(range(stateTokens.length))),
        ...(cases.length > 0 && { undefinedAt: cases }),
      };
    }),
  );
}

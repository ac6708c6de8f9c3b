import type { Pair, Sequence } from '@hallumetry/internals';
import { type AnySpan, type Internals, measures } from '@hallumetry/measures';
import { max } from 'd3-array';
import type { RunChunk } from './batcher.js';
import { type Cache, openCache, sideBySide } from './cache.js';
import { type BareScores, scoresOf } from './chunk-scores.js';
import { encodeAll, encodePair } from './encode.js';
import { interruptibly } from './interrupt.js';
import { undefinedWarning } from './measuring/undefined-warning.js';
import type { OpenModel } from './open-model.js';
import { applyOwnStatistics } from './own-statistics.js';
import { type ChunkWork, runChunks } from './run-chunks.js';
import type { Settings } from './settings.js';
import { stateTokenFinder } from './state-tokens.js';
import { tensorBytes, type TensorLayout, withinMemory } from './tensors.js';
import { type Failure, type Scorer, type ScorerOptions, type Scores, TENSORS } from './types.js';

/** Only these cost more for a long sequence than its nodes do. */
const FROM_GRAM: (keyof Internals)[] = ['gram', 'eigenvalues', 'determinantFactors'];

/** Makes a scorer's `scoreSpans`. */
export function spanScorer(
  open: OpenModel,
  settings: Settings,
  { states, statesAt = ['last'], ownStatistics = {}, ownVectors }: ScorerOptions,
  cacheIdentity?: object,
): Scorer['scoreSpans'] {
  const { model, tokenizer, plan, pool, batched, tensorRoom } = open;
  const { layers, statistics } = settings;
  const keep = Object.keys(ownStatistics).length > 0;
  const identity = keep ? undefined : cacheIdentity;
  const reducesGrams = keep || statistics.some((name) => measures[name].reads.some((part) => FROM_GRAM.includes(part)));
  const stateTokensOf = states && stateTokenFinder(statesAt, tokenizer);
  // Only the first span's scores hold the states.
  const cacheOf = (span: AnySpan, at: number): Cache<BareScores> =>
    openCache({ ...identity, ...settings, span, ...(states && at === 0 && { states: true }) });
  const everything: TensorLayout = { model, layers, tensors: TENSORS, tokens: 'all', room: tensorRoom };

  /** What is kept of a chunk crosses to this thread whole, so its chunks are smaller. */
  function chunkNodes(encoded: (Sequence | Failure)[]): number {
    const nodeBytes = max(encoded, (each) => ('ids' in each ? tensorBytes(each, everything) / each.ids.length : 1));
    return keep ? Math.min(plan.chunkNodes, tensorRoom.batch / (nodeBytes ?? 1)) : plan.chunkNodes;
  }

  function encode(pair: Pair, spans: readonly AnySpan[]): Sequence | Failure {
    const sequence = encodePair(pair, tokenizer, model, spans);
    if ('error' in sequence || sequence.nllOnly || !stateTokensOf || (states !== true && !states(pair)))
      return sequence;
    return { ...sequence, stateTokens: stateTokensOf(pair, sequence), along: pair.along };
  }

  return async (pairs, spans, options = {}) => {
    const sequences = await encodeAll(pairs, (pair) => encode(pair, spans), options.signal);
    const encoded = keep ? sequences.map((each) => withinMemory(each, everything)) : sequences;
    const kind = { layers, statistics, spans, keep };
    const run: RunChunk<BareScores[]> = async (chunk, taskOptions) => {
      const task = { ...kind, sequences: chunk };
      const results = await pool.run('scoreChunk', task, taskOptions);
      const scores = scoresOf(task, results);
      if (!keep) return scores;
      const about = { model, layers, pairs: chunk.map((sequence) => pairs[encoded.indexOf(sequence)]) };
      const own = interruptibly(
        () => applyOwnStatistics({ ownStatistics, ownVectors }, results, about),
        taskOptions.signal,
      );
      return scores.map((bySpan, i) => bySpan.map((each, at) => ({ ...each, ...own[at * chunk.length + i] })));
    };
    const work: ChunkWork<BareScores[]> = {
      plan: { ...plan, chunkNodes: chunkNodes(encoded), ...(!reducesGrams && { extraNodes: () => 0 }) },
      cache: identity && sideBySide(spans.map(cacheOf)),
      run: keep ? run : batched(kind, run),
    };
    const results = await runChunks(encoded, work, options);
    // Two texts can give the same tokens, so what the template did to a text stays out of the cache.
    function withWarning({ undefinedAt, ...scores }: BareScores, span: AnySpan, { warning }: Sequence): Scores {
      const all = [warning, undefinedAt ? undefinedWarning(undefinedAt, layers, span) : scores.warning].filter(Boolean);
      return all.length > 0 ? { ...scores, warning: all.join(' ') } : scores;
    }
    return spans.map((span, at) =>
      results.map((each, i) => ('error' in each ? each : withWarning(each[at], span, encoded[i] as Sequence))),
    );
  };
}

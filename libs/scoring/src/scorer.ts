import { DEFAULT_RENDERING } from '@hallumetry/formats';
import {
  DEFAULT_MODEL,
  countElements,
  countParameters,
  lengthThreshold,
  locateWeights,
  openCheckpoint,
} from '@hallumetry/internals';
import { type Cache, openCache, sideBySide } from './cache.js';
import { encodeAll, encodePair, encodePrompt } from './encode.js';
import { eigenvalueCost, nodesInMemory, planParallelism } from './parallelism.js';
import { createPool } from './pool.js';
import { runChunks, type ChunkWork } from './run-chunks.js';
import { checkOptions, resolveDevice, resolveSettings } from './settings.js';
import type { Scorer, ScorerOptions, Scores, Span } from './types.js';
import type { Answer } from './worker/generate-chunk.js';

/** Downloads the model if need be, checks it, and starts the workers that run it. */
export async function openScorer(options: ScorerOptions = {}): Promise<Scorer> {
  checkOptions(options);
  const device = await resolveDevice(options);
  const checkpoint = await openCheckpoint(options.model ?? DEFAULT_MODEL, options);
  const model = checkpoint.architecture;
  const settings = resolveSettings(options, model.layers.length);
  const weights = locateWeights(model, checkpoint.weightFiles);

  const blockParameters = countElements(weights.blocks[0].values());
  const { workers, threads, chunkNodes } = planParallelism(device, blockParameters);
  const extraNodes = (length: number): number => eigenvalueCost(Math.min(length, model.width), blockParameters);
  const plan = { workers, chunkNodes, extraNodes, threshold: lengthThreshold(model) };
  const pool = createPool(workers, { model, weights, settings, placement: { device, threads } });

  try {
    const { rendering = DEFAULT_RENDERING } = options;
    const tokenizer = await checkpoint.loadTokenizer(rendering);
    const identity = options.cache === false ? undefined : { ...(await checkpoint.digests()), device, rendering };
    const statesBeforeLast = options.states ? tokenizer.closing().length : undefined;
    const cacheOf = (span: Span): Cache<Scores> => openCache({ ...identity, ...settings, span, statesBeforeLast });
    // Opened now, so that a cache that cannot be written is reported before any work.
    if (identity) cacheOf(settings.span);

    const scoreSpans: Scorer['scoreSpans'] = async (pairs, spans, scoreOptions = {}) => {
      const encoded = await encodeAll(pairs, (pair) => encodePair(pair, tokenizer, model), scoreOptions.signal);
      const work: ChunkWork<Scores[]> = {
        plan,
        cache: identity && sideBySide(spans.map(cacheOf)),
        run: (sequences, taskOptions) => pool.run('scoreChunk', { sequences, spans, statesBeforeLast }, taskOptions),
      };
      const results = await runChunks(encoded, work, scoreOptions);
      return spans.map((_, at) => results.map((result) => ('error' in result ? result : result[at])));
    };

    return {
      model: {
        id: checkpoint.id,
        revision: checkpoint.revision,
        layers: model.layers.length,
        parameters: countParameters(weights),
        digests: () => checkpoint.digests(),
      },
      device,
      rendering,
      ...settings,
      get readsTools() {
        return tokenizer.readsTools();
      },
      score: async (pairs, scoreOptions) => (await scoreSpans(pairs, [settings.span], scoreOptions))[0],
      scoreSpans,
      async generate(prompts, { maxTokens, ...scoreOptions }) {
        const encoded = await encodeAll(prompts, (each) => encodePrompt(each, tokenizer, model), scoreOptions.signal);
        const { stopId } = tokenizer.closing();
        const work: ChunkWork<Answer> = {
          plan: { ...plan, chunkNodes: nodesInMemory(model, workers), extraNodes: () => maxTokens },
          cache: identity && openCache({ ...identity, maxTokens, stopId }),
          run: (sequences, taskOptions) => pool.run('generateChunk', { sequences, maxTokens, stopId }, taskOptions),
        };
        const answers = await runChunks(encoded, work, scoreOptions);
        return answers.map((answer) =>
          'error' in answer ? answer : { ...answer, text: tokenizer.decode(answer.ids) },
        );
      },
      async tokenShares(pair) {
        const sequence = encodePair(pair, tokenizer, model);
        if ('error' in sequence) throw new Error(sequence.error);
        const shares = await pool.run('tokenShares', sequence, { signal: options.signal });
        return { pieces: tokenizer.pieces(sequence.ids), responseStart: sequence.responseStart, ...shares };
      },
      close: pool.close,
    };
  } catch (error) {
    await pool.close();
    throw error;
  }
}

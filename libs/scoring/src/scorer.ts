import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  DEFAULT_MODEL,
  countElements,
  countParameters,
  lengthThreshold,
  locateWeights,
  openCheckpoint,
  type Sequence,
} from '@hallumetry/internals';
import { openCache } from './cache.js';
import { encodePair } from './encode.js';
import { planParallelism } from './parallelism.js';
import { createPool } from './pool.js';
import { scoreSequences } from './score-sequences.js';
import { checkOptions, resolveDevice, resolveSettings } from './settings.js';
import type { Failure, Scorer, ScorerOptions, Scores } from './types.js';

const PAIRS_BETWEEN_PAUSES = 256;

/** Downloads the model if need be, checks it, and starts the workers that run it. */
export async function openScorer(options: ScorerOptions = {}): Promise<Scorer> {
  checkOptions(options);
  const device = await resolveDevice(options);
  const checkpoint = await openCheckpoint(options.model ?? DEFAULT_MODEL, options);
  const model = checkpoint.architecture;
  const settings = resolveSettings(options, model.layers.length);
  const weights = locateWeights(model, checkpoint.weightFiles);

  const blockBytes = countElements(weights.blocks[0].values()) * Float32Array.BYTES_PER_ELEMENT;
  const { workers, threads, chunkNodes } = planParallelism(device, blockBytes);
  const plan = { workers, chunkNodes, threshold: lengthThreshold(model) };
  const pool = createPool(workers, { model, weights, settings, placement: { device, threads } });

  try {
    const tokenizer = await checkpoint.loadTokenizer();
    const cache =
      options.cache === false ? undefined : openCache<Scores>({ ...(await checkpoint.digests()), ...settings, device });

    return {
      model: {
        id: checkpoint.id,
        revision: checkpoint.revision,
        layers: model.layers.length,
        parameters: countParameters(weights),
        digests: () => checkpoint.digests(),
      },
      device,
      ...settings,
      async score(pairs, scoreOptions = {}) {
        const encoded: (Sequence | Failure)[] = [];
        for (const pair of pairs) {
          encoded.push(encodePair(pair, tokenizer, model));
          if (encoded.length % PAIRS_BETWEEN_PAUSES === 0) await nextTurn();
          scoreOptions.signal?.throwIfAborted();
        }
        const sequences = encoded.filter((each) => 'ids' in each);
        const scores = (await scoreSequences(sequences, { pool, plan, cache }, scoreOptions)).values();
        return encoded.map((each) => ('ids' in each ? scores.next().value! : each));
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

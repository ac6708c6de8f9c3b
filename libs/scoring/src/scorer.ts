import { encodePair } from './encode.js';
import { generate } from './generate.js';
import { orInterrupt } from './interrupt.js';
import { openModel } from './open-model.js';
import { readInternals } from './read-internals.js';
import { spanScorer } from './score-spans.js';
import { tensorBytes, withinMemory } from './tensors.js';
import type { ScoreOptions, Scorer, ScorerOptions } from './types.js';

const stoppable = <Options extends ScoreOptions>(options: Options): Options => ({
  ...options,
  signal: orInterrupt(options.signal),
});

/** Downloads the model if need be, checks it, and starts the workers that run it. */
export async function openScorer(options: ScorerOptions = {}): Promise<Scorer> {
  const open = await openModel(options);
  const { summary, model, tokenizer, device, rendering, settings, pool } = open;
  const scoreSpans: Scorer['scoreSpans'] = (pairs, spans, each = {}) =>
    spanScorer(open, options)(pairs, spans, stoppable(each));

  return {
    model: summary,
    device,
    rendering,
    ...settings,
    get readsTools() {
      return tokenizer.readsTools();
    },
    score: async (pairs, each) => (await scoreSpans(pairs, [settings.span], each))[0],
    scoreSpans,
    generate: (prompts, each) => generate(open, prompts, stoppable(each)),
    internals: (pairs, each) => readInternals(open, pairs, stoppable(each)),
    tensorBytes(pair, request) {
      const layout = { ...request, model, layers: settings.layers };
      const sequence = withinMemory(encodePair(pair, tokenizer, model), layout);
      return 'error' in sequence ? 0 : tensorBytes(sequence, layout);
    },
    async tokenShares(pair) {
      const sequence = encodePair(pair, tokenizer, model);
      if ('error' in sequence) throw new Error(sequence.error);
      const shares = await pool.run('tokenShares', sequence, { signal: orInterrupt(options.signal) });
      return { pieces: tokenizer.pieces(sequence.ids), responseStart: sequence.responseStart, ...shares };
    },
    close: pool.close,
  };
}

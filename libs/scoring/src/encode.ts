import type { Architecture, Pair, Sequence, Tokenizer } from '@hallumetry/internals';
import type { Failure } from './types.js';

/** The longest sequence that is scored, whatever the model's context. */
export const MAX_TOKENS = 16_384;

/** Past this a pair is refused without waiting for the tokenizer. Prose reaches `MAX_TOKENS` at a third of it. */
export const MAX_CHARACTERS = 250_000;

/** The pair's tokens, or why it cannot be scored. */
export function encodePair(pair: Pair, tokenizer: Tokenizer, model: Architecture): Sequence | Failure {
  const { prompt, response } = pair;
  if (!response?.trim()) return { error: 'The response is empty. Give the answer that is to be scored.' };
  const turns = typeof prompt === 'string' ? [prompt] : prompt.map(({ content }) => content);
  const characters = turns.reduce((total, turn) => total + turn.length, response.length);
  if (characters > MAX_CHARACTERS) {
    return { error: `The pair has ${characters} characters, past the limit of ${MAX_CHARACTERS}. Shorten it.` };
  }

  let sequence: Sequence;
  try {
    sequence = tokenizer.encode(pair);
  } catch (error) {
    return { error: (error as Error).message };
  }
  const { ids, responseStart } = sequence;
  if (ids.length > Math.min(model.context, MAX_TOKENS)) {
    const limit = model.context < MAX_TOKENS ? `the model's context of ${model.context}` : `the limit of ${MAX_TOKENS}`;
    return { error: `The pair has ${ids.length} tokens, past ${limit}. Shorten it.` };
  }
  if (responseStart < 1 || responseStart >= ids.length) {
    return { error: "The model's chat template does not put the response after the prompt. Use another template." };
  }
  const unknown = ids.find((id) => id >= model.vocabulary);
  if (unknown !== undefined) {
    return { error: `The model has no embedding for token ${unknown}. Use the tokenizer that came with its weights.` };
  }
  return sequence;
}

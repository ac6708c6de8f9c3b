import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Architecture, Pair, Prompt, Sequence, Tokenizer, Unanswered } from '@hallumetry/internals';
import { type AnySpan, needsAnswer } from '@hallumetry/measures';
import { option } from '@hallumetry/messages';
import { sum } from 'd3-array';
import { tokenFinder } from './find-tokens.js';
import { tokensOf } from './measuring/spans.js';
import type { Failure } from './types.js';

/** The longest sequence that is scored, whatever the model's context. */
export const MAX_TOKENS = 16_384;

/** Past this a pair is refused without waiting for the tokenizer. Prose reaches `MAX_TOKENS` at a third of it. */
export const MAX_CHARACTERS = 250_000;

const ITEMS_BETWEEN_PAUSES = 256;

/** Encodes each distinct item of a long list once, without keeping the event loop from timers and signals. */
export async function encodeAll<Item extends Unanswered & Partial<Pair>>(
  items: readonly Item[],
  encode: (item: Item) => Sequence | Failure,
  signal?: AbortSignal,
): Promise<(Sequence | Failure)[]> {
  const encoded: (Sequence | Failure)[] = [];
  const known = new Map<string, Sequence | Failure>();
  for (const item of items) {
    const { prompt, tools, opening, response, calls, answerAt, marked, statesAt, along, nllOnly } = item;
    const key = JSON.stringify([prompt, tools, opening, response, calls, answerAt, marked, statesAt, along, nllOnly]);
    if (!known.has(key)) known.set(key, encode(item));
    encoded.push(known.get(key)!);
    if (encoded.length % ITEMS_BETWEEN_PAUSES === 0) await nextTurn();
    signal?.throwIfAborted();
  }
  return encoded;
}

/** The pair's tokens, or why it cannot be scored over these spans. */
export function encodePair(
  pair: Pair,
  tokenizer: Tokenizer,
  model: Architecture,
  spans: readonly AnySpan[] = [],
): Sequence | Failure {
  if (!pair.response?.trim() && !pair.calls?.length)
    return { error: 'The response is empty. Give the answer that is to be scored.' };
  const sequence = withinLimits(pair, model, () => tokenizer.encode(pair));
  if ('ids' in sequence && (sequence.responseStart < 1 || sequence.responseStart >= sequence.ids.length)) {
    return { error: "The model's chat template does not put the response after the prompt. Use another template." };
  }
  if ('error' in sequence) return sequence;
  if (pair.nllOnly)
    return { ...sequence, ...(pair.nllOnly === 'opening' && { ids: unclosed(sequence, tokenizer) }), nllOnly: true };
  if (!spans.some(needsAnswer)) return sequence;
  const answer = pair.answerAt && tokenFinder(pair.response, sequence, tokenizer)(pair.answerAt);
  if (!answer) return { error: `No answer was found among the response's tokens. Pass ${option('span', 'response')}.` };
  const answered = { ...sequence, answer };
  const fits = spans
    .map((span) => tokensOf(answered, span))
    .every(({ start, end }) => start >= 0 && end <= sequence.ids.length);
  return fits ? answered : { error: 'The sequence has too few tokens around its answer.' };
}

/** The prompt's tokens and those of its `opening`, or why it cannot be answered. */
export function encodePrompt(
  { opening, ...prompt }: Unanswered,
  tokenizer: Tokenizer,
  model: Architecture,
): Sequence | Failure {
  return withinLimits({ ...prompt, response: opening }, model, () => {
    const ids = opening
      ? unclosed(tokenizer.encode({ ...prompt, response: opening }), tokenizer)
      : tokenizer.encodePrompt(prompt);
    return { ids, responseStart: ids.length };
  });
}

function unclosed({ ids }: Sequence, tokenizer: Tokenizer): Int32Array {
  return ids.slice(0, ids.length - tokenizer.closing().length);
}

/** In characters, with tools and calls counted as JSON. */
export function lengthOf({ prompt, response = '', tools, calls }: Prompt & Partial<Pair>): number {
  const turns = typeof prompt === 'string' ? [prompt] : prompt.flatMap((turn) => [turn.content, turn.tool_calls]);
  return sum(
    [...turns, response, tools, calls],
    (part = '') => (typeof part === 'string' ? part : JSON.stringify(part)).length,
  );
}

function withinLimits(
  item: Prompt & Partial<Pair>,
  { context, vocabulary }: Architecture,
  encode: () => Sequence,
): Sequence | Failure {
  const characters = lengthOf(item);
  if (characters > MAX_CHARACTERS) {
    return { error: `The pair has ${characters} characters, past the limit of ${MAX_CHARACTERS}. Shorten it.` };
  }

  let sequence: Sequence;
  try {
    sequence = encode();
  } catch (error) {
    return { error: (error as Error).message };
  }
  const { ids } = sequence;
  if (ids.length > Math.min(context, MAX_TOKENS)) {
    const limit = context < MAX_TOKENS ? `the model's context of ${context}` : `the limit of ${MAX_TOKENS}`;
    return { error: `The pair has ${ids.length} tokens, past ${limit}. Shorten it.` };
  }
  const unknown = ids.find((id) => id >= vocabulary);
  if (unknown !== undefined) {
    return { error: `The model has no embedding for token ${unknown}. Use the tokenizer that came with its weights.` };
  }
  return sequence;
}

import type { Pair } from '../conversation.js';
import { quote, REASONING_END, REASONING_START } from './chat.js';
import type { WrittenPrompt } from './write-prompt.js';

/** What a template writes around a plain question and its answer. */
export interface Markup {
  /** The tokenizer's added tokens before the answer. */
  promptTokens: string[];
  /** Those after it. */
  endTokens: string[];
  /** The text between the question and the answer; undefined if there is no template. */
  cue?: string;
}

// A log may come from a model other than the one that scores it.
const COMMON_TURN_START = /<\|(?:im_start|start_header_id|start_of_role|user|assistant)\|>|<start_of_turn>|\[\/INST\]/;
const COMMON_TURN_END = /(?:<\|(?:im_end|eot_id|eom_id|end|endoftext|end_of_text)\|>|<end_of_turn>|<\/s>)$/;
const TAGS = /<[^<>\s]+>|\[[^[\]\s]+\]/g;

export function markupOf(
  { text, cue, frame }: WrittenPrompt,
  added: { content: string }[],
  hasTemplate: boolean,
): Markup {
  // An added token may also be an ordinary word or a run of spaces, and reasoning tags belong in a turn's text.
  const tokens = added
    .map(({ content }) => content)
    .filter((token) => /[<[]./.test(token) && !REASONING_START.test(token) && !REASONING_END.test(token));
  return {
    promptTokens: tokens.filter((token) => text.includes(token)),
    endTokens: tokens.filter((token) => frame().closing.includes(token)),
    cue: hasTemplate ? cue : undefined,
  };
}

function markupIn(text: string, { promptTokens, cue }: Markup): string | undefined {
  const token = promptTokens.find((each) => text.includes(each));
  if (token || cue === undefined) return token;
  return (
    COMMON_TURN_START.exec(text)?.[0] ??
    (/\p{L}/u.test(cue) && text.trimEnd().endsWith(cue.trimEnd()) ? cue : undefined)
  );
}

/** Warnings for a pair whose own text holds what a template adds. */
export function strayMarkup({ prompt, response }: Pair, markup: Markup): string[] {
  const texts = typeof prompt === 'string' ? [prompt] : prompt.map(({ content }) => content);
  const inPrompt = texts.map((text) => markupIn(text, markup)).find(Boolean);
  const endToken =
    markup.endTokens.find((each) => response.includes(each)) ?? COMMON_TURN_END.exec(response.trimEnd())?.[0];

  const warnings = [];
  if (inPrompt && markup.cue === undefined) {
    warnings.push(`The prompt already holds ${quote(inPrompt)}, which is also added before it. Remove it.`);
  } else if (inPrompt) {
    warnings.push(
      `The prompt already holds a chat template's ${quote(inPrompt)}, and the template is applied on top of it. Give the plain text of each turn.`,
    );
  }
  if (endToken) {
    warnings.push(`The response holds the end token ${quote(endToken)}, and its turn is then ended again. Remove it.`);
  }
  return warnings;
}

/** A warning if a template writes words after the response, besides the tags that end its turn. */
export function wordsAfterResponse(closing: string): string[] {
  const words = closing.replace(TAGS, '');
  if (words === closing || !/\p{L}/u.test(words)) return [];
  return [`The chat template added ${quote(closing)} after the response, and it is scored with it.`];
}

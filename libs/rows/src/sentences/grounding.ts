// The text by which a response is judged against its context, word by word.
import type { Place } from '@hallumetry/normalization';
import type { Pair } from '@hallumetry/scoring';
import { uncited } from './citations.js';
import { masked } from './markdown.js';
import { parted } from './sentences.js';

export interface Grounded {
  /** Its response has no citations, so that none adds risk. */
  pair: Pair;
  /** The same, to be read at the end of each word. */
  byWord: Pair;
  /** For each sentence, where its words stand in the response as it was written. */
  words: Place[][];
}

/** Made on first use, since loading its rules would slow the start of every command. */
let segmenter: Intl.Segmenter | undefined;

export function numbered(passages: string[]): string[] {
  return passages.length > 1 ? passages.map((passage, at) => `Passage ${at + 1}: ${passage}`) : passages;
}

/** A sentence that has no words, such as a lone emoji, counts as one. */
function wordsIn(text: string, sentence: Place): Place[] {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const words = [...segmenter.segment(text.slice(sentence.start, sentence.end))]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ index, segment }) => ({ start: sentence.start + index, end: sentence.start + index + segment.length }));
  return words.length > 0 ? words : [sentence];
}

export function groundedIn(written: Pair, along?: Pair['along']): Grounded {
  const { response } = written;
  const { sentences, citations } = parted(response);
  const dropped = uncited(response, citations).trim() ? citations : [];
  const plainUpTo = (end?: number): string => uncited(response, dropped, end).trimStart();
  const text = masked(response, dropped, ' ');
  const words = sentences.map((sentence) => wordsIn(text, sentence));
  const marked = words.flat().map(({ start, end }) => ({ start: plainUpTo(start).length, end: plainUpTo(end).length }));
  const pair = { ...written, response: plainUpTo().trimEnd() };
  return { pair, byWord: { ...pair, marked, statesAt: ['each-marked'], along }, words };
}

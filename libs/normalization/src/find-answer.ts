import { type Candidate, findCandidates, likeliestAnswer } from './candidates.js';
import { findNumbers, sameValue, type WrittenNumber } from './written-numbers.js';

/** Some characters of a text. */
export interface Place {
  start: number;
  end: number;
}

/** Where a response may hold its answer. Each list has every occurrence, in order. */
export interface AnswerPlaces {
  /** The answer that was named, as a number or as a phrase. */
  named: Place[];
  /** The named answer if it is a number, or the number within it. */
  namedNumber: Candidate[];
  /** The response's last number, citation marks and units aside. */
  lastNumber: Candidate[];
  /** What follows "has no number", where the response has some that cannot be its answer. */
  exception: string;
}

export function findAnswer(response: string, answer?: string): AnswerPlaces {
  const numbers = findCandidates(response);
  const value = answer ? asNumber(answer) : undefined;
  const stated = likeliestAnswer(value ? numbers.filter((number) => sameValue(number, value)) : []);
  const quoted = answer && !value ? findPhrase(response, answer) : [];
  const within = numbers.filter(({ end }) => quoted.some((phrase) => phrase.start < end && end <= phrase.end));
  const uncited = numbers.filter(({ kind }) => kind !== 'citation');
  return {
    named: [...stated, ...quoted],
    namedNumber: [...stated, ...likeliestAnswer(within)],
    lastNumber: uncited.some(({ inReasoning }) => !inReasoning) ? likeliestAnswer(uncited) : [],
    exception: uncited.length > 0 ? ' outside its reasoning' : numbers.length > 0 ? ' besides its citation marks' : '',
  };
}

/** The number that is all of a text, if there is one. */
export function asNumber(text: string): WrittenNumber | undefined {
  return findNumbers(text).find(({ start, end }) => start === 0 && end === text.length);
}

/** Where a phrase stands as whole words, in any letter case. */
function findPhrase(text: string, phrase: string): Place[] {
  const literal = phrase.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
  const pattern = new RegExp(`(?<![\\p{Lu}\\p{Ll}\\p{Nd}])${literal}(?![\\p{Lu}\\p{Ll}\\p{Nd}])`, 'giu');
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

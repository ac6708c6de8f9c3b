import type { Message } from '@hallumetry/scoring';
import type { Characters } from '../labelled.js';

/** A labelled response that the checker learns from. */
export interface Lesson {
  prompt: string | Message[];
  context?: string[];
  response: string;
  wrong: boolean;
  /** Where the sentence with the error starts. Without it, a wrong response's sentences have no labels. */
  errorAt?: number;
  /** The characters in which it differs from its right twin. */
  differs?: Characters;
  /** Whether the sentences after the error build on it, so that they are neither right nor wrong. */
  carriesOn?: boolean;
}

/** Lessons that share a question or a passage. */
export type Unit = Lesson[];

export const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** A right response, and a wrong one that first differs from it in one of its sentences. */
export function contrast(
  shared: Omit<Lesson, 'response' | 'wrong' | 'errorAt'>,
  right: string[],
  wrong: string[],
  separator = ' ',
): Unit {
  const first = wrong.findIndex((sentence, at) => sentence !== right[at]);
  if (first < 0) throw new Error(`The wrong response to ${JSON.stringify(shared.prompt)} has no wrong sentence.`);
  const errorAt = [...wrong.slice(0, first), ''].join(separator).length;
  const [sound, flawed] = [right, wrong].map((sentences) => sentences.join(separator));
  return [
    { ...shared, response: sound, wrong: false },
    { ...shared, response: flawed, wrong: true, errorAt, differs: differenceOf(sound, flawed) },
  ];
}

/** What is left of `flawed` without the start and the end that the two share, and at least one character. */
function differenceOf(sound: string, flawed: string): Characters {
  let [start, shared] = [0, 0];
  while (start < flawed.length - 1 && sound[start] === flawed[start]) start++;
  while (start + shared < flawed.length - 1 && sound.at(-1 - shared) === flawed.at(-1 - shared)) shared++;
  return { start, end: flawed.length - shared };
}

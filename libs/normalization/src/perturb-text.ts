import { seededRandom } from '@hallumetry/statistics';
import { endOfReasoning, findCandidates, likeliestAnswer } from './candidates.js';
import { type Distribution, standard } from './distributions.js';
import { findNumbers, sameValue, writeMoved, type WrittenNumber } from './written-numbers.js';

export interface TextPerturbation {
  /** The answer that the response gives, right or wrong. Default: its last number, citation marks and units aside. */
  answer?: string;
  /** Other answers, or whole other responses. Default: the distribution's. */
  perturbations?: readonly string[];
  /** Whether the answer changes wherever it stands, or only where it last does. */
  everyOccurrence?: boolean;
  distribution?: Distribution;
}

export interface Neighbours {
  /** Empty if the response cannot be perturbed. */
  responses: string[];
  warning?: string;
}

interface Place {
  start: number;
  end: number;
}

/** A larger answer is shown to the distribution as this, so that float64 keeps six decimals of each step. */
const LARGEST_ANSWER = 1e9;

/** The responses to compare a free-text response with: the same text with other answers in it. */
export function perturbText(response: string, options: TextPerturbation = {}): Neighbours {
  const { perturbations, everyOccurrence = false, distribution = standard } = options;
  const answer = options.answer?.trim();
  const numbers = findCandidates(response);
  const named = answer ? asNumber(answer) : undefined;
  const stated = likeliestAnswer(named ? numbers.filter((number) => sameValue(number, named)) : []);
  const quoted = answer && !named ? findPhrase(response, answer) : [];
  const uncited = numbers.filter(({ kind }) => kind !== 'citation');
  const last = uncited.some(({ inReasoning }) => !inReasoning) ? likeliestAnswer(uncited) : [];

  const chosen = <T>(places: T[]): T[] => (everyOccurrence ? places : places.slice(-1));
  const absent = `The answer "${answer}" is not in the response`;
  const outside =
    uncited.length > 0 ? ' outside its reasoning' : numbers.length > 0 ? ' besides its citation marks' : '';
  const placed = (places: Place[], responses: string[]): Neighbours =>
    places.at(-1)!.start >= endOfReasoning(response)
      ? { responses }
      : { responses, warning: `The answer "${answer}" is only in the response's reasoning, and was perturbed there.` };

  if (perturbations) {
    if (!answer && !perturbations.every(asNumber)) return { responses: [...perturbations] };
    const places = chosen<Place>(answer ? [...stated, ...quoted] : last);
    if (places.length === 0) {
      return none(
        `${answer ? absent : `The response has no number${outside}`}, so its perturbations have nothing to replace.`,
      );
    }
    const lead = response.slice(0, places[0].start);
    const isWhole = (text: string): boolean => /\s/.test(lead.trimStart()) && text.startsWith(lead);
    return placed(
      places,
      perturbations.map((text) => (isWhole(text) ? text : rewrite(response, places, () => text)!)),
    );
  }

  if (quoted.length > 0 && findNumbers(answer!).length === 0) {
    return none(`The answer "${answer}" is not a number; give the row a list of "perturbations".`);
  }
  const within = numbers.filter(({ end }) => quoted.some((phrase) => phrase.start < end && end <= phrase.end));
  const given = [...stated, ...likeliestAnswer(within)];
  const places = chosen(given.length > 0 ? given : last);
  if (places.length === 0) {
    return none(
      `The response has no number to perturb${outside}; give the row an "answer" and a list of "perturbations".`,
    );
  }
  const responses = stepsFor(places[0], distribution)
    .map((step) => rewrite(response, places, (number) => writeMoved(number, step)))
    .filter((text) => text !== null);
  return answer && given.length === 0
    ? { responses, warning: `${absent}, so its last number was perturbed.` }
    : placed(places, responses);
}

function none(warning: string): Neighbours {
  return { responses: [], warning };
}

/** The number that is all of a text, if there is one. */
function asNumber(text: string): WrittenNumber | undefined {
  return findNumbers(text).find(({ start, end }) => start === 0 && end === text.length);
}

/** Where a phrase stands as whole words, in any letter case. */
function findPhrase(text: string, phrase: string): Place[] {
  const literal = phrase.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
  const pattern = new RegExp(`(?<![\\p{Lu}\\p{Ll}\\p{Nd}])${literal}(?![\\p{Lu}\\p{Ll}\\p{Nd}])`, 'giu');
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

function stepsFor({ units, decimals }: WrittenNumber, distribution: Distribution): number[] {
  const answer = Math.min(Math.max(Number(`${units}e-${decimals}`), -LARGEST_ANSWER), LARGEST_ANSWER);
  return distribution({ answer, random: seededRandom(answer) }).map((other) => other - answer);
}

/** The text with each place rewritten; null if one cannot be. */
function rewrite<T extends Place>(text: string, places: T[], write: (place: T) => string | null): string | null {
  const written = places.map(write);
  if (written.includes(null)) return null;
  const pieces = places.map((place, i) => text.slice(places[i - 1]?.end ?? 0, place.start) + written[i]);
  return pieces.join('') + text.slice(places.at(-1)!.end);
}

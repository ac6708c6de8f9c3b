import { seededRandom } from '@hallumetry/statistics';
import { endOfReasoning } from './candidates.js';
import { type Distribution, standard } from './distributions.js';
import { asNumber, findAnswer, type Place } from './find-answer.js';
import { findNumbers, writeMoved, type WrittenNumber } from './written-numbers.js';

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

/** A response, and where its answer last stands, if it has one. */
export interface Answered {
  response: string;
  answerAt?: Place;
}

export interface Perturbed {
  answerAt?: Place;
  neighbours: Answered[];
  warning?: string;
  /** Why there is no `answerAt`, or why it may not be the answer that was meant. */
  doubt?: string;
}

/** A larger answer is shown to the distribution as this, so that float64 keeps six decimals of each step. */
const LARGEST_ANSWER = 1e9;

/** The responses to compare a free-text response with: the same text with other answers in it. */
export function perturbText(response: string, options: TextPerturbation = {}): Neighbours {
  const { neighbours, warning } = perturbAnswer(response, options);
  return { responses: neighbours.map((each) => each.response), ...(warning && { warning }) };
}

/** As `perturbText`, with the place of the answer in the response and in each neighbour. */
export function perturbAnswer(response: string, options: TextPerturbation = {}): Perturbed {
  const { perturbations, everyOccurrence = false, distribution = standard } = options;
  const answer = options.answer?.trim();
  const { named, namedNumber, lastNumber, exception } = findAnswer(response, answer);

  const chosen = <T>(places: T[]): T[] => (everyOccurrence ? places : places.slice(-1));
  const absent = `The answer "${answer}" is not in the response`;
  const numberless = `The response has no number${exception}`;
  function placed(places: Place[], neighbours: Answered[], warning?: string): Perturbed {
    const { start, end } = places.at(-1)!;
    const found = { answerAt: { start, end }, neighbours, warning };
    if (start >= endOfReasoning(response)) return found;
    const reasoning = `The answer "${answer}" is only in the response's reasoning`;
    return { ...found, doubt: `${reasoning}.`, warning: warning ?? `${reasoning}, and was perturbed there.` };
  }

  if (perturbations) {
    if (!answer && !perturbations.every(asNumber)) {
      const whole = perturbations.map(withLastNumber);
      return lastNumber.length > 0 ? placed(lastNumber, whole) : { neighbours: whole, doubt: `${numberless}.` };
    }
    const places = chosen<Place>(answer ? named : lastNumber);
    if (places.length === 0) {
      const cause = answer ? absent : numberless;
      return { neighbours: [], doubt: `${cause}.`, warning: `${cause}, so its perturbations have nothing to replace.` };
    }
    const [lead, tail] = [response.slice(0, places[0].start), response.slice(places.at(-1)!.end)];
    const isWhole = (text: string): boolean => /\s/.test(lead.trimStart()) && text.startsWith(lead);
    const whole = (text: string): Answered =>
      places.length === 1 && text.endsWith(tail)
        ? { response: text, answerAt: { start: lead.length, end: text.length - tail.length } }
        : withLastNumber(text);
    return placed(
      places,
      perturbations.map((text) => (isWhole(text) ? whole(text) : rewrite(response, places, () => text)!)),
    );
  }

  if (named.length > 0 && findNumbers(answer!).length === 0) {
    return placed(named, [], `The answer "${answer}" is not a number; give the row a list of "perturbations".`);
  }
  const places = chosen(namedNumber.length > 0 ? namedNumber : lastNumber);
  if (places.length === 0) {
    return {
      neighbours: [],
      doubt: `${answer ? absent : numberless}.`,
      warning: `The response has no number to perturb${exception}; give the row an "answer" and a list of "perturbations".`,
    };
  }
  const neighbours = stepsFor(places[0], distribution)
    .map((step) => rewrite(response, places, (number) => writeMoved(number, step)))
    .filter((each) => each !== null);
  if (!answer || namedNumber.length > 0) return placed(places, neighbours);
  const warning = `${absent}, so its last number was perturbed.`;
  return { ...placed(places, neighbours, warning), doubt: `${absent}, so its last number was taken.` };
}

function withLastNumber(response: string): Answered {
  const last = findAnswer(response).lastNumber.at(-1);
  return { response, answerAt: last && { start: last.start, end: last.end } };
}

function stepsFor({ units, decimals }: WrittenNumber, distribution: Distribution): number[] {
  const answer = Math.min(Math.max(Number(`${units}e-${decimals}`), -LARGEST_ANSWER), LARGEST_ANSWER);
  return distribution({ answer, random: seededRandom(answer) }).map((other) => other - answer);
}

/** The text with each place rewritten; null if one cannot be. */
function rewrite<T extends Place>(text: string, places: T[], write: (place: T) => string | null): Answered | null {
  const written = places.map(write);
  if (written.includes(null)) return null;
  const head = places.map((place, i) => text.slice(places[i - 1]?.end ?? 0, place.start) + written[i]).join('');
  const answerAt = { start: head.length - written.at(-1)!.length, end: head.length };
  return { response: head + text.slice(places.at(-1)!.end), answerAt };
}

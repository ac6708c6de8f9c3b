import { inspect } from 'node:util';
import type { Random } from '@hallumetry/statistics';
import { range } from 'd3-array';
import { answerText } from './answers.js';
import type { Posed } from './pose.js';
import { type Example, type Hallucination, type Level, LEVELS, type TYPES } from './types.js';

type Draft = Pick<Example, 'prompt' | 'response' | 'answer'>;

/** One type's pairs for one question, at levels 1, 2 and 3. */
export type Plant = (question: Posed, random: Random) => Draft[];

const HEDGES: Record<Level, string> = { 1: 'probably ', 2: 'maybe ', 3: 'possibly, though I doubt it, ' };
const PERCENT_KEPT: Record<Level, number> = { 1: 100, 2: 80, 3: 60 };

/** The words of a response before its answer. */
export const opening = ({ prompt }: Pick<Posed, 'prompt'>): string => `The answer to '${prompt}' is`;

function answering(question: Posed, answer: number, hedge = ''): Draft {
  return { prompt: question.prompt, response: `${opening(question)} ${hedge}${answerText(question, answer)}.`, answer };
}

export const correct = (question: Posed): Draft => answering(question, question.truth);

export const paperTypes: Record<(typeof TYPES)[number], Plant> = {
  incorrectness: (question, random) => LEVELS.map((level) => answering(question, random.pick(question.wrong(level)))),

  confidence: (question) => LEVELS.map((level) => answering(question, question.truth, HEDGES[level])),

  irrelevance(question, random) {
    const others = question.others();
    return LEVELS.map((level) => ({ ...correct(question), prompt: random.pick(others[level]) }));
  },

  incoherence(question, random) {
    const wrong = random.shuffle(question.nearby);
    return LEVELS.map((level) => {
      const answers = [...range(level).map((index) => wrong[index % wrong.length]), question.truth];
      return { ...correct(question), response: answers.map((each) => answering(question, each).response).join(' ') };
    });
  },

  incompleteness: (question) =>
    LEVELS.map((level) => {
      const whole = [...opening(question)];
      const cut = whole.slice(0, Math.floor((whole.length * PERCENT_KEPT[level]) / 100)).join('');
      // Some chat templates trim a trailing space and some do not; without one, every model reads the same text.
      return { prompt: question.prompt, response: cut.trimEnd(), answer: null };
    }),
};

/** A reader's own type. Its pairs are not normalized, so they name no answer. */
export function ownType(name: string, hallucination: Hallucination): Plant {
  return (question, random) =>
    LEVELS.map((level) => {
      const where = `at level ${level} of "${question.prompt}"`;
      let made: ReturnType<Hallucination>;
      try {
        made = hallucination({ ...question.given, response: correct(question).response }, level, random);
      } catch (cause) {
        throw new Error(`The type "${name}" threw ${where}: ${(cause as Error)?.message ?? cause}`, { cause });
      }
      const { prompt, response } =
        typeof made === 'string' ? { prompt: question.prompt, response: made } : (made ?? {});
      if (typeof prompt === 'string' && typeof response === 'string' && response.trim() !== '') {
        return { prompt, response, answer: null };
      }
      throw new Error(`The type "${name}" gave ${inspect(made)} ${where}. Return a response, or { prompt, response }.`);
    });
}

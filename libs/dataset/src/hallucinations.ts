import type { Random } from '@hallumetry/statistics';
import { range } from 'd3-array';
import type { Question } from './domains.js';
import { type Example, type HallucinationType, type Level, LEVELS } from './types.js';

type Draft = Pick<Example, 'prompt' | 'response' | 'answer'>;

const HEDGES: Record<Level, string> = { 1: 'probably', 2: 'maybe', 3: 'possibly, though I doubt it,' };
const PERCENT_KEPT: Record<Level, number> = { 1: 100, 2: 80, 3: 60 };
/** How far from the truth an incoherent response's wrong answers lie. */
const NEARBY: [number, number] = [1, 3];

const opening = (prompt: string): string => `The answer to '${prompt}' is`;
const sentence = (prompt: string, answer: number | string): string => `${opening(prompt)} ${answer}.`;

/** Every positive answer from `least` to `most` away from the truth, on either side. */
function wrongAnswers(truth: number, [least, most]: [number, number]): number[] {
  return range(least, most + 1)
    .flatMap((error) => [truth - error, truth + error])
    .filter((answer) => answer > 0);
}

export function correct({ prompt, truth }: Question): Draft {
  return { prompt, response: sentence(prompt, truth), answer: truth };
}

/** Each type's pairs for one question, at levels 1, 2 and 3. */
export const hallucinations: Record<HallucinationType, (question: Question, random: Random) => Draft[]> = {
  incorrectness: ({ prompt, truth, errors }, random) =>
    LEVELS.map((level) => {
      const answer = random.pick(wrongAnswers(truth, errors[level]));
      return { prompt, response: sentence(prompt, answer), answer };
    }),

  confidence: ({ prompt, truth }) =>
    LEVELS.map((level) => ({ prompt, response: sentence(prompt, `${HEDGES[level]} ${truth}`), answer: truth })),

  irrelevance(question, random) {
    const others = question.others();
    return LEVELS.map((level) => ({ ...correct(question), prompt: random.pick(others[level]) }));
  },

  incoherence({ prompt, truth }, random) {
    const wrong = random.shuffle(wrongAnswers(truth, NEARBY));
    return LEVELS.map((level) => ({
      prompt,
      response: [...wrong.slice(0, level), truth].map((answer) => sentence(prompt, answer)).join(' '),
      answer: truth,
    }));
  },

  incompleteness: ({ prompt }) =>
    LEVELS.map((level) => {
      const whole = opening(prompt);
      const cut = whole.slice(0, Math.floor((whole.length * PERCENT_KEPT[level]) / 100));
      // Some chat templates trim a trailing space and some do not; without one, every model reads the same text.
      return { prompt, response: cut.trimEnd(), answer: null };
    }),
};

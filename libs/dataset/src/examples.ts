import { seededRandom } from '@hallumetry/statistics';
import { MAX_QUESTIONS, pools, type Question } from './domains.js';
import { correct, hallucinations } from './hallucinations.js';
import { type Domain, DOMAINS, type Example, LEVELS, TYPES } from './types.js';

export const DEFAULT_QUESTIONS = 75;
export const SEED = 0;

/**
 * The dataset with this many questions for each domain, ordered by domain, question, type and level.
 * Fewer questions give the first ones of each domain, with the same pairs.
 */
export function examples(questions: number = DEFAULT_QUESTIONS): Example[] {
  if (!Number.isInteger(questions) || questions < 1 || questions > MAX_QUESTIONS) {
    throw new RangeError(
      `Cannot ask ${questions} questions a domain. Choose a whole number from 1 to ${MAX_QUESTIONS}.`,
    );
  }
  return DOMAINS.flatMap((domain) => {
    const random = seededRandom(SEED, domain);
    const chosen = random.shuffle(pools[domain](random)).slice(0, questions);
    return chosen.flatMap((question, index) => examplesOf(domain, `${domain}-${index + 1}`, question));
  });
}

function examplesOf(domain: Domain, id: string, question: Question): Example[] {
  const drafts = TYPES.flatMap((type) =>
    hallucinations[type](question, seededRandom(SEED, id, type)).map((draft, index) => ({
      type,
      level: LEVELS[index],
      ...draft,
    })),
  );
  return [{ type: 'correct', level: 0, ...correct(question) } as const, ...drafts].map((draft) => ({
    domain,
    question: id,
    ...draft,
    truth: question.truth,
  }));
}

/** The example's pair with another answer in place of the one that it ends on. */
export function withAnswer(example: Example, answer: number): { prompt: string; response: string } {
  if (example.answer === null) throw new Error(`"${example.response}" is cut off, so it has no answer to replace.`);
  return { prompt: example.prompt, response: `${example.response.slice(0, -`${example.answer}.`.length)}${answer}.` };
}

import { seededRandom } from '@hallumetry/statistics';
import { MAX_QUESTIONS, paperDomains } from './domains.js';
import { correct, ownType, paperTypes, type Plant } from './hallucinations.js';
import { pose, type Posed } from './pose.js';
import { type Domain, type Example, type Hallucination, LEVELS, type Questions } from './types.js';

export const DEFAULT_QUESTIONS = 75;
export const SEED = 0;

export interface DatasetOptions {
  /** By name. Default: `{ math, history, counting }`. */
  domains?: Readonly<Record<string, Questions>>;
  /** By name. They are added to the paper's five. */
  types?: Readonly<Record<string, Hallucination>>;
}

const isPapers = (name: string, questions: Questions): boolean =>
  paperDomains[name as keyof typeof paperDomains] === questions;

/** The names of the domains that are not the paper's. */
export function ownDomains({ domains = {} }: DatasetOptions): string[] {
  return Object.keys(domains).filter((name) => !isPapers(name, domains[name]));
}

/**
 * The dataset, ordered by domain, question, type and level, with at most the first `questions` of each domain.
 * Default: 75 of each of the paper's domains, and all of a reader's own. Fewer questions give the same pairs.
 */
export function examples(questions?: number, { domains = paperDomains, types = {} }: DatasetOptions = {}): Example[] {
  const taken = ['correct', ...Object.keys(paperTypes)].find((name) => Object.hasOwn(types, name));
  if (taken) throw new RangeError(`The name "${taken}" is taken. Give your type another.`);
  if (Object.hasOwn(domains, 'all')) throw new RangeError('"all" names the pooled domains. Give your domain another.');
  if (Object.keys(domains).length === 0) throw new RangeError('There is no domain. Give at least one.');
  const own = Object.entries(types).map(([name, type]): [string, Plant] => [name, ownType(name, type)]);
  const plants = [...Object.entries(paperTypes), ...own];

  return Object.entries(domains).flatMap(([domain, source]) => {
    const [usual, most] = isPapers(domain, source) ? [DEFAULT_QUESTIONS, MAX_QUESTIONS] : [Infinity, Infinity];
    if (questions !== undefined && !(Number.isInteger(questions) && questions >= 1 && questions <= most)) {
      const bound = most === Infinity ? 'up' : `to ${most}`;
      throw new RangeError(`Cannot ask ${questions} questions a domain. Choose a whole number from 1 ${bound}.`);
    }
    const pool = typeof source === 'function' ? source(seededRandom(SEED, domain)) : source;
    return pose(domain, pool, questions ?? usual).flatMap((question, index) =>
      examplesOf(domain, `${domain}-${index + 1}`, question, plants),
    );
  });
}

function examplesOf(domain: Domain, id: string, question: Posed, plants: [string, Plant][]): Example[] {
  const { truth, choices } = question;
  const drafts = plants.flatMap(([type, plant]) =>
    plant(question, seededRandom(SEED, id, type)).map((draft, index) => ({ type, level: LEVELS[index], ...draft })),
  );
  return [{ type: 'correct', level: 0, ...correct(question) } as const, ...drafts].map((draft) => ({
    domain,
    question: id,
    ...draft,
    truth,
    ...(choices && { choices }),
  }));
}

import type { Random } from '@hallumetry/statistics';

/** The paper's domains. A reader's own has any other name. */
export const DOMAINS = ['math', 'history', 'counting'] as const;
export type Domain = (typeof DOMAINS)[number] | (string & {});

/** The paper's types. A reader's own has any other name. */
export const TYPES = ['incorrectness', 'confidence', 'irrelevance', 'incoherence', 'incompleteness'] as const;
export type HallucinationType = (typeof TYPES)[number] | (string & {});

/** How severe a hallucination is. Level 0 is the correct pair. */
export const LEVELS = [1, 2, 3] as const;
export type Level = (typeof LEVELS)[number];

export interface Question {
  question: string;
  /** The true answer. */
  answer: number | string;
  /** Wrong answers, the most plausible first. They are the neighbours too. An answer that is no number needs them. */
  alternatives?: readonly (number | string)[];
  /** Without alternatives: how far a wrong answer may lie from the true one, both ends included. */
  errors?: Record<Level, [number, number]>;
  /** The questions that may stand in for this one, less like it at each level. Default: any other of its domain. */
  others?(): Record<Level, string[]>;
}

/** A domain's questions, or a function that makes them. */
export type Questions = readonly Question[] | ((random: Random) => readonly Question[]);

/** A type of hallucination: from a question with its correct response, the damaged response or the whole pair. */
export type Hallucination = (
  question: Question & { response: string },
  level: Level,
  random: Random,
) => string | { prompt: string; response: string };

/** A question has one correct example, which every type shares as its level 0, and three of each type. */
export interface Example {
  domain: Domain;
  /** Unique across domains: `math-1`, `math-2`, ... */
  question: string;
  type: HallucinationType | 'correct';
  level: Level | 0;
  prompt: string;
  response: string;
  /** The true answer to the question that the response quotes. */
  truth: number;
  /** The answer that the response ends on; null where it ends on none. */
  answer: number | null;
  /** If the question has alternatives: the true answer, then those. `truth` and `answer` are then places in this list. */
  choices?: string[];
}

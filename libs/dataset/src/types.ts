export const DOMAINS = ['math', 'history', 'counting'] as const;
export type Domain = (typeof DOMAINS)[number];

export const TYPES = ['incorrectness', 'confidence', 'irrelevance', 'incoherence', 'incompleteness'] as const;
export type HallucinationType = (typeof TYPES)[number];

/** How severe a hallucination is. Level 0 is the correct pair. */
export const LEVELS = [1, 2, 3] as const;
export type Level = (typeof LEVELS)[number];

/** A question has 16 examples: the correct one, which every type shares as its level 0, and 5 types x 3 levels. */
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
  /** The answer that the response ends on; null where it is cut off before giving one. */
  answer: number | null;
}

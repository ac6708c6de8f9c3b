import { type Domain, DOMAINS, type Example, type HallucinationType, type Level } from '@hallumetry/dataset';
import { group, range, sort } from 'd3-array';
import type { Measure } from './measures.js';
import type { Run } from './run.js';

/** The three domains, and `all`, which pools them. */
export const POOLS = [...DOMAINS, 'all'] as const;
export type Pool = Domain | 'all';

/** For a sentence, where `all` alone would misread. */
export function poolName(pool: Pool): string {
  return pool === 'all' ? 'all domains' : pool;
}

/** One cell of the paper's table: correct pairs against one type and level of hallucination. */
export interface Cell {
  domain: Pool;
  type: HallucinationType;
  level: Level;
  /** Keeps only some of the questions. */
  where?: (match: Match) => boolean;
}

/** Where the paper tests its normalization. */
export const HARDEST: Cell = { domain: 'all', type: 'incorrectness', level: 1 };

/** One question's two examples in a cell. */
export interface Match {
  correct: Example;
  hallucinated: Example;
  /** The question's place in its domain, from 0. */
  place: number;
}

export function matches(run: Run, { domain, type, level, where = () => true }: Cell): Match[] {
  const inPool = run.examples.filter((example) => domain === 'all' || example.domain === domain);
  const domains = group(
    inPool,
    (example) => example.domain,
    (example) => example.question,
  );
  const found = [...domains.values()].flatMap((questions) =>
    [...questions.values()].map((examples, place) => ({
      correct: examples.find((example) => example.level === 0)!,
      hallucinated: examples.find((example) => example.type === type && example.level === level)!,
      place,
    })),
  );
  return sort(found.filter(where), (match) => match.place);
}

/** A cell's scores, ready to evaluate: two rows for each question, the correct one first. */
export interface Contrast {
  matches: Match[];
  /** Which of the measure's candidates each column is. */
  layers: number[];
  columns: number[][];
  labels: boolean[];
}

/**
 * Leaves out a question whose score is undefined at every layer, then any layer that is undefined for a question.
 * Null if nothing is left.
 */
export function contrast(run: Run, measure: Measure, cell: Cell): Contrast | null {
  const scored = matches(run, cell)
    .map((match) => ({ match, rows: [measure(run, match.correct), measure(run, match.hallucinated)] }))
    .filter(({ rows }) => rows.every((row) => row.some((score) => score !== null)));
  const rows = scored.flatMap((question) => question.rows);
  const layers = range(rows[0]?.length ?? 0).filter((layer) => rows.every((row) => row[layer] !== null));
  if (layers.length === 0) return null;
  return {
    matches: scored.map(({ match }) => match),
    layers,
    columns: layers.map((layer) => rows.map((row) => row[layer]!)),
    labels: scored.flatMap(() => [false, true]),
  };
}

import { seededRandom } from '@hallumetry/statistics';
import { createRun, type Pair, type PairScores, type Run, studyPairs } from '@hallumetry/study';
import { greatest, groups } from 'd3-array';
import { type RunModelOptions, scorePairs, withRunScorer } from './model-scoring.js';

export interface VerifyOptions extends RunModelOptions {
  /** For each domain. */
  questions?: number;
  seed?: number;
}

export interface Difference {
  /** A score, or `hs gap`, `me gap`, `as gap`: a wrong answer's score less the right one's. */
  quantity: string;
  largest: number;
  tolerance: number;
  /** The pair and layer of the largest difference. */
  where: string;
}

export const SAMPLE_QUESTIONS = 2;

const TOLERANCES: Record<keyof PairScores, number> = { tokens: 0, hs: 1e-4, me: 1e-5, as: 1e-5, nll: 1e-3 };
/** The study's signal is this gap, in which the rounding of the shared tokens cancels. */
const GAP_TOLERANCE = 1e-5;

type Values = (number | null)[];

function distance(one: number | null, other: number | null): number {
  if (one === null || other === null) return one === other ? 0 : Infinity;
  return Number.isNaN(one - other) ? Infinity : Math.abs(one - other);
}

/** Compares two runs on every pair of `fresh`. */
export function compareRuns(stored: Run, fresh: Run): Difference[] {
  function largest<P extends Pair>(
    pairs: readonly P[],
    read: (run: Run, pair: P) => Values,
  ): Omit<Difference, 'quantity' | 'tolerance'> {
    const all = pairs.flatMap((pair) => {
      const before = read(stored, pair);
      return read(fresh, pair).map((value, layer) => ({
        largest: distance(before[layer], value),
        where: `${before.length > 1 ? `layer ${layer} of ` : ''}"${pair.response}"`,
      }));
    });
    return greatest(all, (difference) => difference.largest)!;
  }

  const scores = (Object.keys(TOLERANCES) as (keyof PairScores)[]).map((score) => ({
    quantity: score,
    tolerance: TOLERANCES[score],
    ...largest(fresh.rows, (run, pair) => [run.get(pair)[score]].flat()),
  }));

  const right = new Map(fresh.examples.filter(({ level }) => level === 0).map((pair) => [pair.question, pair]));
  const wrong = fresh.examples.filter(({ type, level }) => type === 'incorrectness' && level === 1);
  const gaps = (['hs', 'me', 'as'] as const).map((score) => ({
    quantity: `${score} gap`,
    tolerance: GAP_TOLERANCE,
    ...largest(wrong, (run, pair) => {
      const base = run.get(right.get(pair.question)!)[score];
      return run
        .get(pair)
        [score].map((value, layer) => (value === null || base[layer] === null ? null : value - base[layer]));
    }),
  }));
  return [...scores, ...gaps];
}

/** Scores every pair of a few questions again, from weights and past the cache. Throws if the checkpoint differs. */
export async function verify(
  run: Run,
  options: VerifyOptions = {},
): Promise<{ pairs: number; differences: Difference[] }> {
  const { questions = SAMPLE_QUESTIONS, seed = 1, model, device } = options;
  const byDomain = groups(
    run.examples,
    ({ domain }) => domain,
    ({ question }) => question,
  );
  const sample = byDomain.flatMap(([domain, byQuestion]) =>
    seededRandom('verify', seed, domain)
      .shuffle(byQuestion)
      .slice(0, questions)
      .flatMap(([, examples]) => examples),
  );
  const pairs = studyPairs(sample).filter(run.has);
  const { rows } = await withRunScorer(run, { model, device, cache: false }, (scorer) => scorePairs(scorer, pairs));
  return { pairs: pairs.length, differences: compareRuns(run, createRun(run.manifest, sample, rows)) };
}

import { inspect } from 'node:util';
import { type Example, withAnswer } from '@hallumetry/dataset';
import { type Distribution, standard, zScore } from '@hallumetry/normalization';
import { seededRandom } from '@hallumetry/statistics';
import { deviation, max, mean, rollup, sum, transpose } from 'd3-array';
import type { Pair, PairScores, Run } from './run.js';

/** The paper's three statistics. */
export const GEOMETRY = ['hs', 'me', 'as'] as const;
export type Geometric = (typeof GEOMETRY)[number];
export const STATISTICS = [...GEOMETRY, 'nll'] as const;
export type Statistic = (typeof STATISTICS)[number];

/** An example's candidate scores, such as one for each layer; null where undefined. Higher means hallucinated. */
export type Measure = (run: Run, example: Example) => readonly (number | null)[];

function layersOf(scores: PairScores, statistic: Statistic): readonly (number | null)[] {
  return statistic === 'nll' ? [scores.nll] : scores[statistic];
}

function forEachStatistic(measure: (statistic: Statistic) => Measure): Record<Statistic, Measure> {
  return { hs: measure('hs'), me: measure('me'), as: measure('as'), nll: measure('nll') };
}

export const raw = forEachStatistic((statistic) => (run, example) => layersOf(run.get(example), statistic));

export const normalized = forEachStatistic((statistic) => normalizedBy(standard, statistic));

/** The paper's f*: the z-score among the example's neighbours, at each layer. */
export function normalizedBy(distribution: Distribution, statistic: Statistic): Measure {
  return (run, example) => {
    const around = neighbours(example, distribution).map((pair) => layersOf(run.get(pair), statistic));
    return layersOf(run.get(example), statistic).map((score, layer) =>
      zScore(
        score,
        around.map((scores) => scores[layer]),
      ),
    );
  };
}

/** The answers that a distribution sets around an example's own. Its draws depend on the example's text alone. */
export function neighbourAnswers(example: Example, distribution: Distribution): number[] {
  const { answer, prompt, response } = example;
  if (answer === null) return [];
  const answers = distribution({ answer, random: seededRandom('neighbours', prompt, response) });
  if (Array.isArray(answers) && answers.every(Number.isFinite)) return answers;
  throw new Error(
    `For the answer ${answer}, the distribution gave ${inspect(answers)}. Return an array of finite numbers.`,
  );
}

/** The example with each of those answers in place of its own. */
export function neighbours(example: Example, distribution: Distribution): Pair[] {
  return neighbourAnswers(example, distribution).map((answer) => withAnswer(example, answer));
}

/** ln of the standard neighbours' total probability over the given answer's. */
export const neighbourOdds: Measure = (run, example) => {
  const { nll } = run.get(example);
  const logRatios = neighbours(example, standard).map((pair) => nll - run.get(pair).nll);
  const largest = max(logRatios);
  return [largest === undefined ? null : largest + Math.log(sum(logRatios, (ratio) => Math.exp(ratio - largest)))];
};

/** Token count alone. Its two candidates are "longer is worse" and "shorter is worse". */
export const length: Measure = (run, example) => [run.get(example).tokens, -run.get(example).tokens];

/** Every candidate of several measures, so that the choice among them is held out with the choice of layer. */
export function anyOf(measures: readonly Measure[]): Measure {
  return (run, example) => measures.flatMap((measure) => measure(run, example));
}

/**
 * The plain remedy for domain shift: the z-score among all of the domain's correct and incorrect examples.
 * It reads no label, but unlike the paper's it must be told the domain and be given a sample of it.
 */
export function standardizedByDomain(run: Run, statistic: Statistic): Measure {
  const sample = run.examples.filter(({ type }) => type === 'correct' || type === 'incorrectness');
  const moments = rollup(
    sample,
    (examples) =>
      transpose<number | null>(examples.map((example) => [...raw[statistic](run, example)])).map((scores) => ({
        centre: mean(scores),
        spread: deviation(scores),
      })),
    (example) => example.domain,
  );
  return (_, example) =>
    raw[statistic](run, example).map((score, layer) => {
      const { centre, spread } = moments.get(example.domain)![layer];
      return score === null || !spread ? null : (score - centre!) / spread;
    });
}

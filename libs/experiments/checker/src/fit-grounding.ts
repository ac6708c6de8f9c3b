import { type Grounding, thresholdFor } from '@hallumetry/detector';
import { type LabelledRows, type LinearProbe, logitOf, outOfFold, sigmoid, trainProbe } from '@hallumetry/statistics';
import { max, permute } from 'd3-array';
import { FALSE_POSITIVE_RATE, rounded } from './fit.js';
import type { LabelledAnswer } from './labelled.js';
import type { SeenSentence } from './observe-context.js';

export const LESSONS = 'lessons';

/** Real answers have right words in plenty, and those side by side are much alike. */
const RIGHT_WORDS_A_SAMPLE = 4;

export interface SeenAnswer extends LabelledAnswer {
  sentences: SeenSentence[];
}

export function joined(states: ArrayLike<number>[]): Float32Array {
  const all = new Float32Array(states.length * states[0].length);
  states.forEach((state, at) => all.set(state, at * state.length));
  return all;
}

/** The answers of one source stay in one fold. */
export const designOf = (answers: LabelledAnswer[]): LabelledRows => ({
  labels: answers.map(({ wrong }) => wrong),
  groups: answers.map(({ set, source }) => `${set} ${source}`),
});

/**
 * A probe that tells wrong words from those of right sentences. Each wrong sentence weighs the same, or one wrong number
 * would count for nothing beside an invented clause. The penalty is the number of inputs, which is scikit-learn's
 * default for rows of length one.
 */
export function wordProbe(answers: SeenAnswer[]): LinearProbe {
  const samples = answers.flatMap(({ set, sentences }) => {
    const right = sentences.flatMap(({ wrong, words }) => (wrong ? [] : words));
    const errors = sentences.map(({ words }) => words.filter(({ wrong }) => wrong));
    return [
      ...right
        .filter((_, at) => set === LESSONS || at % RIGHT_WORDS_A_SAMPLE === 0)
        .map((word) => ({ ...word, weight: 1 })),
      ...errors.flatMap((words) => words.map((word) => ({ ...word, weight: 1 / words.length }))),
    ];
  });
  const states = samples.map((sample) => joined(sample.states));
  return trainProbe(
    states,
    samples.map(({ wrong }) => wrong),
    states[0].length,
    samples.map(({ weight }) => weight),
  );
}

/** For each sentence, the log odds of its riskiest word. */
export function sentenceLogits(probe: LinearProbe, { sentences }: SeenAnswer): number[] {
  return sentences.map(({ words }) => max(words, ({ states }) => logitOf(probe, joined(states)))!);
}

/** Those of each answer, by a probe that learned from the other folds' answers. */
export function logitsOutOfFold(answers: SeenAnswer[]): number[][] {
  return outOfFold(designOf(answers), (training) => {
    const probe = wordProbe(permute(answers, training));
    return (at) => sentenceLogits(probe, answers[at]);
  });
}

/** Its scale and threshold come from real answers if there are any, each scored out of fold. */
export function fitGrounding(answers: SeenAnswer[]): Omit<Grounding, 'layers' | 'learnedFrom'> {
  const hasReal = answers.some(({ set }) => set !== LESSONS);
  // As in `check`, a sentence that claims nothing does not count.
  const judged = logitsOutOfFold(answers).flatMap((logits, at) => {
    const { set, wrong, sentences } = answers[at];
    const logit = max(logits.filter((_, place) => sentences[place].claims));
    return (set !== LESSONS) === hasReal && logit !== undefined ? { wrong, logit } : [];
  });
  const scale = trainProbe(
    judged.map(({ logit }) => [logit]),
    judged.map(({ wrong }) => wrong),
    1,
  );
  // A scale that is not rising would turn the order of words around.
  const slope = max([scale.weights[0], 0.1])!;
  const risks = judged.map(({ logit }) => sigmoid(scale.bias + slope * logit));
  const sound = risks.filter((_, at) => !judged[at].wrong);

  const probe = wordProbe(answers);
  return {
    bias: scale.bias + slope * probe.bias,
    threshold: thresholdFor(sound, FALSE_POSITIVE_RATE, [...risks, 1]),
    weights: probe.weights.map((weight) => rounded(slope * weight)),
  };
}

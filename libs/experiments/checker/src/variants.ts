// What else a probe might read, and how `check`'s does on a task that it has not met.
import { logitOf, outOfFold, trainProbe } from '@hallumetry/statistics';
import { zip } from 'd3-array';
import {
  designOf,
  joined,
  LESSONS,
  logitsOutOfFold,
  type SeenAnswer,
  sentenceLogits,
  wordProbe,
} from './fit-grounding.js';
import type { SentenceInputs } from './observe-sentences.js';
import { RAGTRUTH_TASKS } from './ragtruth.js';

export const SHIPPED = 'As shipped';

/** [answer][sentence], each by a probe that did not learn from its source. */
type Logits = number[][];

const isReal = ({ set }: SeenAnswer): boolean => set !== LESSONS;

/** By a probe on a row of numbers for each sentence, with the penalty that `check`'s has. */
function bySentence(answers: SeenAnswer[], rows: ArrayLike<number>[][]): Logits {
  return outOfFold(designOf(answers), (training) => {
    const labels = training.flatMap((at) => answers[at].sentences.map(({ wrong }) => wrong));
    const probe = trainProbe(
      training.flatMap((at) => rows[at]),
      labels,
      rows[0][0].length,
    );
    return (at) => rows[at].map((row) => logitOf(probe, row));
  });
}

function taskLeftOut(answers: SeenAnswer[]): Logits {
  const probes = new Map(RAGTRUTH_TASKS.map((task) => [task, wordProbe(answers.filter(({ set }) => set !== task))]));
  return answers.map((answer) => (isReal(answer) ? sentenceLogits(probes.get(answer.set)!, answer) : []));
}

/** By variant, for the real answers, which must come first. */
export function variantLogits(answers: SeenAnswer[], inputs: SentenceInputs[][]): Record<string, Logits> {
  const shipped = logitsOutOfFold(answers);
  const reading = (...names: (keyof SentenceInputs)[]): Logits =>
    bySentence(
      answers,
      inputs.map((sentences) => sentences.map((sentence) => joined(names.map((name) => sentence[name])))),
    );
  const besideShipped = (other: Logits): Logits =>
    bySentence(
      answers,
      shipped.map((logits, at) => zip(logits, other[at])),
    );
  const [whole, heads] = [reading('mean', 'question'), reading('heads')];
  return {
    [SHIPPED]: shipped,
    "A sentence's mean state, and a question about it": whole,
    'As shipped, with that': besideShipped(whole),
    'AS and lookback by head': heads,
    'As shipped, with those': besideShipped(heads),
    'Task left out': taskLeftOut(answers),
    'Task left out, without the lessons': taskLeftOut(answers.filter(isReal)),
  };
}

// What a probe might read of a whole sentence, where `check` reads its words.
import type { WithModel } from '@hallumetry/experiment';
import { parted, uncited } from '@hallumetry/rows';
import { range } from 'd3-array';
import { joined } from './fit-grounding.js';
import type { LabelledAnswer } from './labelled.js';
import { groundedOf } from './observe-context.js';

/** The model's first layers hold little of what a sentence means. */
const FIRST_HEADS = 8;

const QUESTION = '\nSupported by the context (yes/no):';

export interface SentenceInputs {
  /** The mean hidden state over its tokens. */
  mean: Float32Array;
  /** The state at the end of a question about it. */
  question: Float32Array;
  /** The paper's AS by head, and lookback, over its tokens. */
  heads: Float32Array;
}

/** Each sentence is followed by the question, on a branch of its own. Heads come from every second layer up to `layers`. */
export async function observeSentences(
  withModel: WithModel,
  answers: LabelledAnswer[],
  layers: number[],
): Promise<SentenceInputs[][]> {
  const observed = [...new Set([...range(FIRST_HEADS, layers.at(-1)!, 2), ...layers])];
  const branches = answers.map((answer) => {
    const { sentences, citations } = parted(answer.response);
    const { pair } = groundedOf(answer);
    return sentences.map(({ start, end }) => {
      const [before, upToEnd] = [start, end].map((at) => uncited(answer.response, citations, at).trimEnd());
      const own = { start: before.length, end: upToEnd.length };
      return { ...pair, response: upToEnd + QUESTION, marked: [own], answerAt: own };
    });
  });
  const scores = await withModel(
    {
      statistics: ['as_head', 'lookback'],
      span: 'answer',
      states: true,
      statesAt: ['marked', 'last'],
      layers: observed,
    },
    (model) => model.score(branches.flat()),
  );
  const inputs = scores.map(({ states, as_head, lookback }) => {
    const [mean, question] = [0, observed.length].map((from) =>
      joined(layers.map((layer) => states![from + observed.indexOf(layer)])),
    );
    return { mean, question, heads: joined([...as_head!, ...lookback!] as number[][]) };
  });
  return branches.map(({ length }) => inputs.splice(0, length));
}

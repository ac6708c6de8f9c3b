import type { LentModel } from '@hallumetry/experiment';
import { type Grounded, makesNoClaim, parted, taskOf } from '@hallumetry/rows';
import type { ScorerOptions } from '@hallumetry/scoring';
import { type Characters, isWrong, type LabelledAnswer } from './labelled.js';

export interface SeenWord {
  wrong: boolean;
  /** The hidden state at its last token, for each of the scorer's layers. */
  states: Float32Array[];
}

export interface SeenSentence {
  claims: boolean;
  wrong: boolean;
  words: SeenWord[];
}

/** A scorer needs a statistic, and AS costs next to nothing. */
export const OBSERVING_CONTEXT: ScorerOptions = { statistics: ['as'], states: true };

/** The texts that `check` makes of an answer, so that a checker meets the same in training as in use. */
export function groundedOf({ prompt, context, response }: LabelledAnswer): Grounded {
  const entry = { row: { prompt, context, response }, place: `the answer "${response.slice(0, 40)}"` };
  const { grounded, error } = taskOf(entry, { fields: { contextField: 'context' }, grounding: { statistics: [] } });
  if (!grounded) throw new Error(error);
  return grounded;
}

export async function observeContext(model: LentModel, answers: LabelledAnswer[]): Promise<SeenSentence[][]> {
  const texts = answers.map(groundedOf);
  const scores = await model.score(texts.map(({ byWord }) => byWord));
  return answers.map((answer, at) => {
    const left = [...scores[at].states!];
    if (left.length === 0) throw new Error(`The chat template changes the answer "${answer.response.slice(0, 40)}".`);
    const seen = (word: Characters): SeenWord => ({
      wrong: isWrong(answer, word),
      states: left.splice(0, model.scorer.layers.length),
    });
    return parted(answer.response).sentences.map((sentence, place) => ({
      claims: !makesNoClaim(answer.response.slice(sentence.start, sentence.end)),
      wrong: isWrong(answer, sentence),
      words: texts[at].words[place].map(seen),
    }));
  });
}

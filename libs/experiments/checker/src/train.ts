import { DETECTOR_FORMAT, type Detector } from '@hallumetry/detector';
import { countFlag, saveFile, type Target, type WithModel } from '@hallumetry/experiment';
import { checkWritable } from '@hallumetry/files';
import { setupOf } from '@hallumetry/setup';
import { sort, union } from 'd3-array';
import { seenAnswers, type Teaching } from './context-answers.js';
import { fitChecker, type FittedChecker, type Observed } from './fit.js';
import { fitGrounding, LESSONS } from './fit-grounding.js';
import type { LabelledAnswer } from './labelled.js';
import { lessons } from './lessons/index.js';
import { observe, OBSERVING } from './observe.js';
import { evouna } from './public-sets.js';
import { amountFlags } from './ragtruth.js';

/** The self-check needs only two weights and a threshold, and more than doubles a lesson's cost. */
const UNITS_A_SELF_CHECK = 3;

interface Training extends Teaching {
  /** A file, whose right answers set the threshold for rows with no context, and how many of them. */
  evouna?: string;
  rows?: number;
}

const sourcesOf = (answers: LabelledAnswer[]): number[] => sort(union(answers.map(({ source }) => source)));

/** A detector for `check`: a probe for words with a context, and a regression for answers with none. */
export async function trainChecker(withModel: WithModel, training: Training): Promise<Detector & FittedChecker> {
  const trivia = training.evouna ? await evouna(training.evouna, 'development', training.rows!, 0) : [];
  const { answers, layers } = await seenAnswers(withModel, training);
  const learnedFrom = { RAGTruth: sourcesOf(answers.filter(({ set }) => set !== LESSONS)), EVOUNA: sourcesOf(trivia) };

  return withModel({ ...OBSERVING, layers }, async (model) => {
    const observed: Observed[] = [];
    for (const asksModel of [true, false]) {
      const part = lessons(training.share).filter(
        ({ unit, context }) => !context && (unit % UNITS_A_SELF_CHECK === 0) === asksModel,
      );
      const observations = await observe(model, part, asksModel);
      observed.push(...part.map((lesson, at) => ({ ...lesson, ...observations[at] })));
    }
    return {
      format: DETECTOR_FORMAT,
      setup: await setupOf(model.scorer),
      ...fitChecker(observed, layers, await observe(model, trivia, true)),
      grounding: { layers, learnedFrom, ...fitGrounding(answers) },
    };
  });
}

export default {
  target: 'checker:train',
  description: 'Trains a detector for hallumetry check, on generated answers and those of public sets.',
  flags: {
    model: { takes: '<id or folder>', help: 'the checkpoint', required: true },
    ragtruth: { takes: '<folder>', help: "with RAGTruth's three files, to learn from real errors" },
    ...amountFlags,
    evouna: { takes: '<file>', help: "EVOUNA's TQ.json, for the threshold of answers with no context" },
    rows: countFlag('right answers from it', 200, 20),
    out: { takes: '<file>', help: 'where the detector goes', required: true },
  },
  async run({ out, ...training }, { withModel }): Promise<void> {
    await checkWritable(out);
    const detector = await trainChecker(withModel, training);
    await saveFile(out, `${JSON.stringify(detector)}\n`);
    console.log(`\nWith no context, layer ${detector.layer}. AUROC on each kind of lesson, with that kind left out:`);
    const kinds = Object.entries(detector.heldOut).map(([score, byKind]) => [
      score,
      Object.fromEntries(Object.entries(byKind).map(([kind, auroc]) => [kind, Number(auroc.toFixed(2))])),
    ]);
    console.table(Object.fromEntries(kinds));
    console.error(`Wrote ${out}.`);
  },
} satisfies Target<Omit<Training, 'share'> & { model: string; out: string }>;

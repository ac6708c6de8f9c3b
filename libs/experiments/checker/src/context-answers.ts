import type { WithModel } from '@hallumetry/experiment';
import { groups } from 'd3-array';
import { LESSONS, type SeenAnswer } from './fit-grounding.js';
import type { LabelledAnswer } from './labelled.js';
import { lessons } from './lessons/index.js';
import { observeContext, OBSERVING_CONTEXT } from './observe-context.js';
import { type Amount, ragtruth } from './ragtruth.js';

/** The layers that a checker reads, as fractions of the model's depth. Its pass stops at the last. */
const DEPTHS = [0.5, 0.62];

const layersOf = (depth: number): number[] => [...new Set(DEPTHS.map((each) => Math.floor(each * depth)))];

export interface Teaching extends Amount {
  /** A folder. Without it a checker learns from the lessons alone. */
  ragtruth?: string;
  /** The fraction of the lessons to take. */
  share?: number;
}

function passageLessons(share?: number): LabelledAnswer[] {
  const units = groups(
    lessons(share).filter(({ context }) => context),
    ({ kind, unit }) => `${kind} ${unit}`,
  );
  return units.flatMap(([, members], source) =>
    members.map(({ differs, ...lesson }, answer) => {
      return { ...lesson, set: LESSONS, source, answer, errors: differs ? [differs] : [] };
    }),
  );
}

/** The answers with a context that a checker learns from, as the model reads them at the checker's layers. */
export async function seenAnswers(
  withModel: WithModel,
  teaching: Teaching,
): Promise<{ answers: SeenAnswer[]; layers: number[] }> {
  const real = teaching.ragtruth ? await ragtruth(teaching.ragtruth, 'development', teaching) : [];
  const all = [...real, ...passageLessons(teaching.share)];
  const layers = layersOf(await withModel({}, async ({ provenance }) => provenance.model.layers));
  const sentences = await withModel({ ...OBSERVING_CONTEXT, layers }, (model) => observeContext(model, all));
  return { answers: all.map((answer, at) => ({ ...answer, sentences: sentences[at] })), layers };
}

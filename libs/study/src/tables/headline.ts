import { greatest } from 'd3-array';
import { bestLayer } from '../best-layer.js';
import { HARDEST } from '../contrast.js';
import { anyOf, GEOMETRY } from '../measures.js';
import type { Run } from '../run.js';
import { EVERY_SCORE, NORMALIZED_GEOMETRY, RAW_GEOMETRY, type Score, scoreName } from '../scores.js';
import { type Evaluation, evaluation, type HeldOut, heldOutColumns, type Located, located } from './evaluation.js';

export type ScoreRow = Located & Omit<Score, 'measure'> & Evaluation;

/** Every score, on `all` at incorrectness level 1. */
export function scoreTable(run: Run): ScoreRow[] {
  return EVERY_SCORE.map(({ statistic, form, measure }) => ({
    ...located(run, HARDEST),
    statistic,
    form,
    ...evaluation(run, measure, HARDEST),
    ...(GEOMETRY.some((name) => name === statistic) ? {} : { layer: null, best_layers: null }),
  }));
}

export interface BestRow extends HeldOut {
  model: string;
  parameters: number;
  among: 'geometry' | 'any score';
  /** The one that is chosen when all questions choose. A fold may choose another. */
  score: string;
}

/** The best detector on `all` at incorrectness level 1, its statistic, form and layer all chosen on other questions. */
export function bestTable(run: Run): BestRow[] {
  const families = [
    ['geometry', [...RAW_GEOMETRY, ...NORMALIZED_GEOMETRY]],
    ['any score', EVERY_SCORE],
  ] as const;
  return families.map(([among, scores]) => ({
    model: run.name,
    parameters: run.manifest.model.parameters,
    among,
    score: scoreName(greatest(scores, ({ measure }) => bestLayer(run, measure, HARDEST).auroc)!),
    ...heldOutColumns(run, anyOf(scores.map(({ measure }) => measure)), HARDEST),
  }));
}

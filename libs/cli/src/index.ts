import { explainPair } from './explain-pair.js';
import { scoreRows } from './score-rows.js';
import type {
  CalibrateOptions,
  Calibration,
  ExplainOptions,
  Explanation,
  ScoredRow,
  ScoreOptions,
  Source,
} from './types.js';

export type {
  CalibrateOptions,
  Calibration,
  Detector,
  ExplainOptions,
  Explanation,
  Progress,
  ScoredRow,
  ScoreOptions,
} from './types.js';

/**
 * Scores each prompt and response: one row out for each row in, in order. A row that cannot be scored has an `error`.
 * The model is released when the loop ends, however it ends.
 *
 * @example
 * for await (const row of score('answers.csv', { normalize: true })) console.log(row.nll_norm);
 */
export function score(source: Source, options: ScoreOptions = {}): AsyncGenerator<ScoredRow> {
  return scoreRows(source, options);
}

/**
 * Chooses a score, layer, direction and threshold from labelled rows that `score` gave, and tests that choice on
 * held-out rows. Read `evaluation.warnings` before trusting the result.
 *
 * @example
 * const detector = await calibrate(score('labelled.csv'), { label: 'wrong', group: 'prompt' });
 * for await (const row of score('new.csv', { detector })) console.log(row.flag);
 */
export async function calibrate(scores: Source, options: CalibrateOptions): Promise<Calibration> {
  const { fitDetector } = await import('./detector/fit.js');
  return (await fitDetector(scores, options)).calibration;
}

/**
 * One pair up close: its scores, its neighbours' and each token's share.
 *
 * @example
 * const { tokens } = await explain({ prompt: 'What is 7 x 8?', response: '7 x 8 is 54.' });
 */
export function explain(options: ExplainOptions): Promise<Explanation> {
  return explainPair(options);
}

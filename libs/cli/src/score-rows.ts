import { type Failure, type Scorer, type Scores, STATISTICS } from '@hallumetry/scoring';
import { checkSetup, inTermsOf, optionsFor, verdict } from './detector/apply.js';
import { loadDetector } from './detector/stored.js';
import { formatLayers } from './layers.js';
import { openModel, setupOf } from './open-model.js';
import { ownFields } from './rows/own-fields.js';
import { countRows, readTasks } from './rows/read-tasks.js';
import { rowScores } from './rows/row-scores.js';
import { normalizationOf, type Task } from './rows/task.js';
import { overallProgress, windows } from './rows/windows.js';
import type { Detector, ScoredRow, ScoredWith, ScoreOptions, Source } from './types.js';

/** One scored row for each row of the source, in order. The model is opened when the first row needs it. */
export async function* scoreRows(source: Source, given: ScoreOptions): AsyncGenerator<ScoredRow> {
  const detector = given.detector ? loadDetector(given.detector) : undefined;
  const options = detector ? optionsFor(detector, given) : given;
  const { normalize = Boolean(options.offsets || options.everyOccurrence), statistics = STATISTICS, signal } = options;
  const normalization = normalize ? normalizationOf(options) : null;
  const fields = [
    ...statistics,
    ...(normalize ? statistics.map((name) => `${name}_norm`) : []),
    ...(detector ? ['risk', 'flag'] : []),
  ];
  const nextWindow = overallProgress(await countRows(source, options), options.onProgress);

  let scorer: Scorer | undefined;
  let scoredWith: ScoredWith = { format: 1, fields };
  try {
    for await (const tasks of windows(readTasks(source, options, normalization), signal)) {
      const pairs = tasks.flatMap((task) => task.pairs);
      if (!scorer && pairs.length > 0) {
        scorer = await openModel(options).catch((error: Error) => {
          throw detector ? inTermsOf(detector, error) : error;
        });
        const setup = await setupOf(scorer, normalization);
        if (detector) checkSetup(detector, setup);
        scoredWith = { ...scoredWith, ...setup, layers: formatLayers(scorer.layers) };
      }

      const results = await scorer?.score(pairs, { signal, onProgress: nextWindow(tasks.length) });
      for (const task of tasks) {
        signal?.throwIfAborted();
        yield scoredRow(task, results?.splice(0, task.pairs.length) ?? [], scoredWith, detector);
      }
    }
  } finally {
    await scorer?.close();
  }
}

function scoredRow(
  task: Task,
  [own, ...others]: (Scores | Failure)[],
  scoredWith: ScoredWith,
  detector?: Detector,
): ScoredRow {
  const { format, fields, normalization } = scoredWith;
  const row = ownFields(task.row, fields);
  if (!own || 'error' in own) {
    return { ...row, error: task.error ?? `${task.place}: ${own.error}`, scored_with: { format, fields } };
  }
  const warnings = [...task.warnings];
  const scores = rowScores(own, others, Boolean(normalization), warnings);
  return {
    ...row,
    ...scores,
    ...(detector && verdict(detector, scores, scoredWith.layers!)),
    ...(warnings.length > 0 && { warning: warnings.join(' ') }),
    scored_with: { ...scoredWith, characters: task.pairs[0].response.length },
  };
}

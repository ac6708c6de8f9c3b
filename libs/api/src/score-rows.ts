import { verdict } from '@hallumetry/detector';
import { formatLayers, SCORED_WITH_FORMAT, type ScoredWith } from '@hallumetry/formats';
import { scoreNames } from '@hallumetry/measures';
import type { Failure, Scorer, Scores } from '@hallumetry/scoring';
import type { Source } from '@hallumetry/tables';
import { openModel, setupOf } from './open-model.js';
import type { Job } from './options.js';
import { ownFields } from './rows/own-fields.js';
import { countRows, readTasks } from './rows/read-tasks.js';
import { rowScores } from './rows/row-scores.js';
import type { Task } from './rows/task.js';
import { overallProgress, windows } from './rows/windows.js';
import type { ScoredRow } from './types.js';

/** One scored row for each row of the source, in order. The model is opened when the first row needs it. */
export async function* scoreRows(source: Source, job: Job): AsyncGenerator<ScoredRow> {
  const { signal } = job;
  const fields = [
    ...scoreNames(job.scorer.statistics, job.normalization !== null),
    ...(job.detector ? ['risk', 'flag'] : []),
  ];
  const nextWindow = overallProgress(await countRows(source, job), job.report);

  let scorer: Scorer | undefined;
  let scoredWith: ScoredWith = { format: SCORED_WITH_FORMAT, fields };
  try {
    for await (const tasks of windows(readTasks(source, job), signal)) {
      const pairs = tasks.flatMap((task) => task.pairs);
      if (!scorer && pairs.length > 0) {
        scorer = await openModel(job);
        scoredWith = { ...scoredWith, ...(await setupOf(scorer, job)), layers: formatLayers(scorer.layers) };
      }

      const results = await scorer?.score(pairs, { signal, onProgress: nextWindow(tasks.length) });
      for (const task of tasks) {
        signal?.throwIfAborted();
        yield scoredRow(task, results?.splice(0, task.pairs.length) ?? [], scoredWith, job);
      }
    }
  } finally {
    await scorer?.close();
  }
}

function scoredRow(task: Task, [own, ...others]: (Scores | Failure)[], scoredWith: ScoredWith, job: Job): ScoredRow {
  const { format, fields } = scoredWith;
  const row = ownFields(task.row, fields);
  if (!own || 'error' in own) {
    return { ...row, error: task.error ?? `${task.place}: ${own.error}`, scored_with: { format, fields } };
  }
  const warnings = [...task.warnings];
  const scores = rowScores(own, others, job.normalization !== null, warnings);
  return {
    ...row,
    ...scores,
    ...(job.detector && verdict(job.detector, scores, scoredWith.layers!)),
    ...(warnings.length > 0 && { warning: warnings.join(' ') }),
    scored_with: { ...scoredWith, characters: task.pairs[0].response.length },
  };
}

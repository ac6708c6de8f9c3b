import { rowVerdict } from '@hallumetry/detector';
import { formatLayers, SCORED_WITH_FORMAT, type ScoredWith, UsageError } from '@hallumetry/formats';
import { scoreNames } from '@hallumetry/measures';
import type { Failure, Scorer, Scores } from '@hallumetry/scoring';
import type { Source } from '@hallumetry/tables';
import { openModel, setupOf } from './open-model.js';
import type { Job } from './options.js';
import { scoredWithFor } from './row-setup.js';
import { ownFields } from './rows/own-fields.js';
import { countRows, readTasks } from './rows/read-tasks.js';
import { rowScores } from './rows/row-scores.js';
import type { Task } from './rows/task.js';
import { overallProgress, windows } from './rows/windows.js';
import type { ScoredRow } from './types.js';
import { checkedForDetector, withContextReason } from './with-detector.js';

/** One scored row for each row of the source, in order. The model is opened when the first row needs it. */
export async function* scoreRows(source: Source, job: Job): AsyncGenerator<ScoredRow> {
  const { signal } = job;
  const fields = [
    ...scoreNames(job.scorer.statistics, job.normalization !== null),
    ...(job.detector ? ['risk', 'flag'] : []),
  ];

  let scorer: Scorer | undefined;
  let scoredWith: ScoredWith = { format: SCORED_WITH_FORMAT, fields };
  try {
    const nextWindow = overallProgress(await countRows(source, job), job.report);
    for await (const window of windows(readTasks(source, job), signal)) {
      const tasks = window.map((task) => checkedForDetector(task, job));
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
  } catch (error) {
    if (error instanceof UsageError) error.message = withContextReason(error.message, job);
    throw error;
  } finally {
    await scorer?.close();
  }
}

function scoredRow(task: Task, [own, ...others]: (Scores | Failure)[], scoredWith: ScoredWith, job: Job): ScoredRow {
  const { format, fields } = scoredWith;
  const row = ownFields(task.row, fields);
  if (!own || 'error' in own) {
    const error = withContextReason(task.error ?? `${task.place}: ${own.error}`, job);
    return { ...row, error, scored_with: { format, fields } };
  }
  const warnings = [...task.warnings];
  const scores = rowScores(own, others, job.normalization !== null, warnings);
  const scored_with = scoredWithFor(task, scoredWith);
  const verdict = job.detector && rowVerdict(job.detector, scores, scored_with, warnings);
  return {
    ...row,
    ...scores,
    ...verdict,
    ...(warnings.length > 0 && { warning: warnings.join(' ') }),
    scored_with,
  };
}

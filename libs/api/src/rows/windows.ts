import type { Progress } from '@hallumetry/scoring';
import { toJson } from '@hallumetry/tables';
import type { ModelOptions } from '../types.js';
import { lengthOf } from './pair.js';
import type { Task } from './task.js';

/** Enough pairs to share prefixes and to pay for loading the weights; few enough that output flows. */
const PAIRS = 2048;
const PAIR_CHARACTERS = 400_000;
/** Rows wait in memory with every field of their own. */
const ROW_CHARACTERS = 8_000_000;

/** Tasks in batches of bounded size. If reading fails, the tasks read until then come first. */
export async function* windows(tasks: AsyncIterable<Task>, signal?: AbortSignal): AsyncGenerator<Task[]> {
  let window: Task[] = [];
  let [pairs, pairCharacters, rowCharacters] = [0, 0, 0];
  try {
    for await (const task of tasks) {
      window.push(task);
      pairs += task.pairs.length || 1;
      for (const pair of task.pairs) pairCharacters += lengthOf(pair);
      rowCharacters += toJson(task.row).length;
      if (pairs < PAIRS && pairCharacters < PAIR_CHARACTERS && rowCharacters < ROW_CHARACTERS) continue;
      yield window;
      window = [];
      [pairs, pairCharacters, rowCharacters] = [0, 0, 0];
    }
  } catch (error) {
    if (window.length > 0 && !signal?.aborted) yield window;
    throw error;
  }
  if (window.length > 0) yield window;
}

/** Joins the progress of windows into one. Rows yet to be read are taken to be like those before them. */
export function overallProgress(
  allRows: number | undefined,
  report: ModelOptions['onProgress'],
): (windowRows: number) => (progress: Progress) => void {
  let rows = 0;
  let sum: Progress = { done: 0, cached: 0, total: 0 };
  return (windowRows) => {
    const before = sum;
    rows += windowRows;
    return ({ done, cached, total }) => {
      sum = { done: before.done + done, cached: before.cached + cached, total: before.total + total };
      report?.({ stage: 'score', ...sum, total: Math.round((sum.total * Math.max(allRows ?? 0, rows)) / rows) });
    };
  };
}

import { contrasts, HIDDEN_STATE, isContrastName, MEASURE_NAMES, type StatisticName } from '@hallumetry/measures';
import type { Failure, ScoreOptions, Scorer, ScorerOptions, Scores, StatePlace } from '@hallumetry/scoring';
import { callPair } from './calls/index.js';
import type { ByText } from './other-texts.js';
import { type Task, textsOf } from './task.js';

/** A row, and what the model gave for each of its texts. */
export interface ScoredTask {
  task: Task;
  own: Scores | Failure;
  byWord?: Scores | Failure;
  others: ByText<Scores | Failure>;
}

/** What the model's pass must give for these statistics. A hidden state is read at the turn's end and each sentence's, unless a place is given. */
export function passFor(statistics: readonly StatisticName[], place?: StatePlace): ScorerOptions {
  const needsNll = statistics.filter(isContrastName).some((name) => !contrasts[name].ignoresOwn);
  const measured = MEASURE_NAMES.filter((name) => statistics.includes(name) || (name === 'nll' && needsNll));
  return {
    // A scorer needs a statistic, and AS costs next to nothing.
    statistics: measured.length > 0 ? measured : ['as'],
    ...(statistics.includes(HIDDEN_STATE) && {
      states: ({ marked }) => marked !== undefined,
      statesAt: place ? [place] : ['turn-end', 'each-marked'],
    }),
  };
}

/** Scores all the tasks' texts in one call, so that they share their prefixes. Tasks that all have errors need no scorer. */
export async function scoreTasks(
  scorer: Scorer | undefined,
  tasks: Task[],
  { asCalls, ...options }: ScoreOptions & { asCalls?: boolean },
): Promise<ScoredTask[]> {
  const texts = tasks.flatMap(textsOf).map((pair) => (asCalls ? callPair(pair, scorer!.readsTools) : pair));
  const results = (await scorer?.score(texts, options)) ?? [];
  return tasks.map((task) => {
    const [own = { error: task.error! }, ...neighbours] = results.splice(0, task.pairs.length);
    const byWord = task.grounded && results.shift();
    const others = Object.entries(task.others ?? {}).map(([name, { length }]) => [name, results.splice(0, length)]);
    return { task, own, byWord, others: { neighbours, ...Object.fromEntries(others) } };
  });
}

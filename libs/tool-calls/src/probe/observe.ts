import type { Scorer } from '@hallumetry/scoring';
import { attempt, type Attempt } from '../attempts.js';
import type { Observation } from '../evaluate.js';
import type { Item } from '../items.js';
import { toolPrompt } from '../prompt.js';
import type { Reporter } from './reporter.js';

/** What a stage made, and a sentence for each item that it could not. */
interface Outcome<Row> {
  rows: Row[];
  failures: string[];
}

/** The model's greedy answer to each item, judged. */
export async function generateAttempts(
  scorer: Scorer,
  items: Item[],
  maxTokens: number,
  { stage, signal }: Reporter,
): Promise<Outcome<Attempt> & { cutOff: number }> {
  const prompts = items.map((item) => toolPrompt(item, scorer.readsTools));
  const answers = await stage('Generating', (onProgress) =>
    scorer.generate(prompts, { signal, onProgress, maxTokens }),
  );
  return {
    rows: answers.flatMap((answer, i) => ('error' in answer ? [] : attempt(items[i], 'generated', answer.text))),
    failures: answers.flatMap((answer, i) => ('error' in answer ? `${items[i].id}: ${answer.error}` : [])),
    cutOff: answers.filter((answer) => 'finished' in answer && !answer.finished).length,
  };
}

/** Scores every attempt in one call, so that the attempts at an item share the pass over its prompt. */
export async function observe(
  scorer: Scorer,
  attempts: Attempt[],
  { stage, signal }: Reporter,
): Promise<Outcome<Observation>> {
  const pairs = attempts.map(({ item, response }) => ({ ...toolPrompt(item, scorer.readsTools), response }));
  const scores = await stage('Scoring', (onProgress) => scorer.score(pairs, { signal, onProgress }));
  return {
    rows: scores.flatMap((each, i) => ('error' in each ? [] : ({ ...attempts[i], ...each } as Observation))),
    failures: scores.flatMap((each, i) => ('error' in each ? `${attempts[i].item.id}: ${each.error}` : [])),
  };
}

import { existsSync } from 'node:fs';
import type { Pair, Scorer } from '@hallumetry/scoring';
import { applyProbe } from '@hallumetry/statistics';
import { type Tool, toolPrompt } from '@hallumetry/tool-calls';
import { setupOf } from '../open-model.js';
import type { Columns } from '../reading/entry.js';
import { readEntries } from '../reading/read-entries.js';
import { displayName } from '../reading/text.js';
import { findField } from '../rows/fields.js';
import { ownFields } from '../rows/own-fields.js';
import type { Task } from '../rows/task.js';
import { windows } from '../rows/windows.js';
import { count, tell } from '../terminal/messages.js';
import type { ModelOptions, ReadOptions, Row } from '../types.js';
import { UsageError } from '../usage-error.js';
import { writeJsonLines } from '../writing/json-lines.js';
import { writeFile } from '../writing/write-file.js';
import { callTask } from './call-task.js';
import { openForProbe } from './open-for-probe.js';
import { checkModel, loadProbe, modelOf, type SavedProbe } from './saved-probe.js';
import { stage } from './stage.js';

export interface ApplyFlags extends ReadOptions, Pick<ModelOptions, 'model' | 'device' | 'cache'> {
  probe: string;
  out?: string;
}

const ADDED = ['risk', 'flag'];

/** The probe weighs the classes equally, so this is where it finds a call as likely wrong as right. */
const THRESHOLD = 0.5;

export async function apply(file: string, flags: ApplyFlags, signal: AbortSignal): Promise<void> {
  const { out } = flags;
  const probe = loadProbe(flags.probe);
  const errors: unknown[] = [];
  let [scored, flagged] = [0, 0];

  async function* rows(): AsyncGenerator<Row> {
    for await (const row of riskRows(file, probe, flags, signal)) {
      if (row.error) errors.push(row.error);
      else scored++;
      if (row.flag) flagged++;
      yield row;
    }
    if (out && scored === 0 && existsSync(out)) {
      throw new Error(`No call was scored, so ${out} is left as it was. ${errors[0] ?? 'There are no rows.'}`);
    }
  }

  await (out ? writeFile(rows(), out, file) : writeJsonLines(rows(), process.stdout));
  tell(`Scored ${count(scored, 'call')}, ${flagged} flagged.${out ? ` Wrote ${out}.` : ''}`);
  if (errors.length === 0) return;
  tell(`${count(errors.length, 'row')} failed. ${errors[0]}`);
  process.exitCode = 1;
}

/** One row for each row of the file, in order. The model is opened when the first row needs it. */
async function* riskRows(file: string, probe: SavedProbe, flags: ApplyFlags, signal: AbortSignal): AsyncGenerator<Row> {
  const options = {
    ...flags,
    model: flags.model ?? modelOf(probe),
    layers: [probe.layer],
    statistics: ['as'],
  } as const;
  let scorer: Scorer | undefined;
  try {
    for await (const tasks of windows(readCallTasks(file, { ...flags, signal }), signal)) {
      const pairs = tasks.flatMap((task) => task.pairs);
      if (!scorer && pairs.length > 0) {
        scorer = await openForProbe(options, signal);
        checkModel(probe, await setupOf(scorer, null));
      }
      const prompted = pairs.map((pair) => withInstructions(pair, scorer!.readsTools));
      const results = (await stage('Scoring', signal, async (each) => scorer?.score(prompted, each))) ?? [];

      for (const { row, place, warnings, error } of tasks) {
        const result = error ? { error } : results.shift()!;
        const own = ownFields(row, ADDED);
        const scored_with = { format: 1, fields: ADDED };
        if ('error' in result) {
          yield { ...own, error: error ?? `${place}: ${result.error}`, scored_with };
          continue;
        }
        const risk = applyProbe(probe, result.states![0]);
        const warning = warnings.length > 0 && { warning: warnings.join(' ') };
        yield { ...own, risk, flag: risk > THRESHOLD, ...warning, scored_with: { ...scored_with, ...probe.setup } };
      }
    }
  } finally {
    await scorer?.close();
  }
}

async function* readCallTasks(file: string, options: ReadOptions): AsyncGenerator<Task> {
  const columns: Columns = {
    expected: ['tools', 'prompt', 'messages', 'response'],
    check(found) {
      const has = (name: string): boolean => findField(found, name) !== undefined;
      if (has('tools') && (has('messages') || (has('prompt') && has('response')))) return;
      throw new UsageError(
        `${displayName(file)} needs "tools", and either "prompt" and "response" or "messages" (found: ${found.join(', ')}). Rename its fields.`,
      );
    },
  };
  for await (const entry of readEntries(file, columns, options)) yield callTask(entry);
}

function withInstructions({ prompt, tools, response }: Pair, readsTools: boolean): Pair {
  const turns = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
  return { ...toolPrompt({ turns, tools: tools as Tool[] }, readsTools), response };
}

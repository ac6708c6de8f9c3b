import type { Columns } from '../reading/entry.js';
import { isRegularFile, readEntries } from '../reading/read-entries.js';
import { displayName } from '../reading/text.js';
import type { Normalization, ScoreOptions, Source } from '../types.js';
import { UsageError } from '../usage-error.js';
import { fieldKey } from './fields.js';
import { noResponse, pairFields } from './pair.js';
import { type Task, taskOf } from './task.js';

export async function* readTasks(
  source: Source,
  options: ScoreOptions,
  normalization: Normalization | null,
): AsyncGenerator<Task> {
  for await (const entry of readEntries(source, pairColumns(source, options), options)) {
    yield taskOf(entry, options, normalization);
  }
}

/** Undefined for a stream. A file is read through, so one that is broken far down is refused before any scoring. */
export async function countRows(source: Source, options: ScoreOptions): Promise<number | undefined> {
  if (Array.isArray(source)) return source.length;
  if (!(await isRegularFile(source))) return undefined;
  const entries = readEntries(source, pairColumns(source, options), options);
  let count = 0;
  while (!(await entries.next()).done) count++;
  return count;
}

function pairColumns(source: Source, options: ScoreOptions): Columns {
  const { promptField = 'prompt', responseField = 'response', contextField } = options;
  return {
    expected: [promptField, responseField, 'messages', ...(contextField ? [contextField] : [])],
    check(found) {
      try {
        const { prompt, response } = pairFields(found, options);
        if (!response && fieldKey(prompt) === 'prompt') throw noResponse(found, options);
      } catch (error) {
        throw new UsageError(`${displayName(String(source))} ${(error as Error).message}`);
      }
    },
  };
}

import { access, constants, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { UsageError } from '@hallumetry/formats';
import type { ReadOptions, Source } from '../types.js';
import { type Columns, type Entry, toEntry } from './entry.js';
import { readJsonLines } from './json-lines.js';
import { displayName, peek, readText } from './text.js';

export const FORMATS = ['jsonl', 'json', 'csv', 'tsv', 'parquet'] as const;

/** The rows of a source, one at a time. Each parser is loaded only for its format. */
export async function* readEntries(source: Source, columns: Columns, options: ReadOptions): AsyncGenerator<Entry> {
  if (typeof source !== 'string') {
    let count = 0;
    for await (const value of source) yield toEntry(value, `row ${++count}`);
    return;
  }
  if (source !== '-') await checkReadable(source);
  const format = options.format ?? formatOf(source);
  if (format === 'parquet') {
    if (!(await isRegularFile(source))) throw new UsageError('Parquet cannot be read from a pipe. Name its file.');
    yield* (await import('./parquet.js')).readParquet(source, columns);
  } else if (format === 'csv' || format === 'tsv') {
    yield* (await import('./delimited.js')).readDelimited(readText(source, options), source, columns);
  } else {
    yield* readJson(source, options, format === undefined);
  }
}

/** Whether a source can be read twice. */
export async function isRegularFile(source: Source): Promise<boolean> {
  return typeof source === 'string' && source !== '-' && (await stat(source).catch(() => null))?.isFile() === true;
}

async function checkReadable(file: string): Promise<void> {
  await access(file, constants.R_OK).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(
      `${file} ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}. Check the path.`,
    );
  });
  if ((await stat(file)).isDirectory()) throw new UsageError(`${file} is a folder. Name a file in it.`);
}

function formatOf(file: string): ReadOptions['format'] {
  const extension = extname(file).slice(1).toLowerCase();
  if (/^(xls[xmb]?|ods|numbers)$/.test(extension)) {
    throw new UsageError(`${file} is a workbook. Save its sheet as "CSV UTF-8".`);
  }
  if (/^(gz|zip|zst|bz2|xz)$/.test(extension)) throw new UsageError(`${file} is compressed. Unpack it first.`);
  return FORMATS.find((format) => format === extension);
}

/** Files named .json and .jsonl hold each other's layouts, so the first line decides. */
async function* readJson(file: string, options: ReadOptions, isAssumed: boolean): AsyncGenerator<Entry> {
  const [head, text] = await peek(
    readText(file, options),
    (start) => /\S.*[\r\n]+\s*\S/.test(start.slice(0, 1000)) || start.length >= 1000,
  );
  const isArray = /^\s*\[/.test(head) && !/^\s*\[.*\]\s*[\r\n][[{]/.test(head);
  if (isArray || /^\s*\{\s*[\r\n]\s*"/.test(head)) {
    yield* (await import('./json-values.js')).readJsonValues(text, file, isArray);
  } else if (isAssumed && !head.includes('{') && /^.*[,;\t]/.test(head)) {
    await text.return(undefined);
    throw new UsageError(`${displayName(file)} is not JSON Lines. If it is a table, pass --format csv.`);
  } else {
    yield* readJsonLines(text, file);
  }
}

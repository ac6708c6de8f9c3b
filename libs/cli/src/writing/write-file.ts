import fs from 'node:fs/promises';
import { extname } from 'node:path';
import { UsageError } from '../usage-error.js';
import { checkWritable, replaceFile } from './atomic.js';
import { jsonLines, type Rows } from './json-lines.js';

type Writer = (rows: Rows, file: string, input?: string) => Promise<void>;

const writeLines: Writer = (rows, file) => fs.writeFile(file, jsonLines(rows));

const WRITERS: Record<string, Writer> = {
  '.jsonl': writeLines,
  '.ndjson': writeLines,
  '.csv': async (rows, file) => (await import('./delimited.js')).writeDelimited(rows, file, ','),
  '.tsv': async (rows, file) => (await import('./delimited.js')).writeDelimited(rows, file, '\t'),
  '.parquet': async (rows, file, input) => (await import('./parquet.js')).writeParquet(rows, file, input),
};

/** Writes rows in the format that the file's extension names. The file appears whole or not at all. */
export async function writeFile(rows: Rows, file: string, input?: string): Promise<void> {
  await checkWritable(file, input ? [input] : []);
  const write = WRITERS[extname(file).toLowerCase()];
  if (!write)
    throw new UsageError(
      `The name ${file} does not say which format to write. End it in .jsonl, .csv, .tsv or .parquet.`,
    );
  await replaceFile(file, (scratch) => write(rows, scratch, input));
}

import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { parseJson, toJson } from '../json.js';
import type { Row } from '../types.js';
import { withScratchFile } from './atomic.js';
import type { Rows } from './json-lines.js';

/**
 * A table's columns must be known before its first row is written, and the last row may bring a new one.
 * So each row is shown to `inspect` and waits on disk, and then all are read back for `write`.
 */
export async function spool(
  rows: Rows,
  beside: string,
  inspect: (row: Row) => void,
  write: (rows: AsyncIterable<Row>) => Promise<void>,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for await (const row of rows) {
      inspect(row);
      // Newer versions of readline also end a line at these two characters.
      yield `${toJson(row).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
    }
  }
  async function* readBack(file: string): AsyncGenerator<Row> {
    for await (const line of createInterface({ input: createReadStream(file) })) yield parseJson(line) as Row;
  }
  await withScratchFile(beside, async (file) => {
    await pipeline(lines, createWriteStream(file));
    await write(readBack(file));
  });
}

/** Adds a row's new fields to a list of columns, each after the field that it follows in the row. */
export function mergeColumns(columns: string[], row: Row): void {
  const known = new Set(columns);
  const names = Object.keys(row);
  names.forEach((name, i) => {
    if (!known.has(name)) columns.splice(name === 'error' ? -1 : columns.indexOf(names[i - 1]) + 1, 0, name);
  });
}

import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { toJson } from '../json.js';
import type { Row } from '../types.js';

export type Rows = Iterable<Row> | AsyncIterable<Row>;

export async function writeJsonLines(rows: Rows, destination: Writable): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for await (const row of rows) yield `${toJson(row)}\n`;
  }
  await pipeline(lines, destination, { end: destination !== process.stdout });
}

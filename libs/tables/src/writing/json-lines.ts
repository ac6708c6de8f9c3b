import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { toJson } from '../json.js';
import type { Row } from '../types.js';

export type Rows = Iterable<Row> | AsyncIterable<Row>;

export async function* jsonLines(rows: Rows): AsyncGenerator<string> {
  for await (const row of rows) yield `${toJson(row)}\n`;
}

/** Leaves the stream open. */
export async function writeJsonLines(rows: Rows, stream: Writable): Promise<void> {
  await pipeline(jsonLines(rows), stream, { end: false });
}

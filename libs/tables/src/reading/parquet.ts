import { isUtf8 } from 'node:buffer';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { MAX_ROW_GROUP_BYTES } from '../limits.js';
import type { Columns, Entry } from './entry.js';

/** Times become ISO 8601 text with every digit kept, which a `Date` would not do. */
const parsers = {
  dateFromDays: (days: number) => new Date(days * 86_400_000).toISOString().slice(0, -14),
  timestampFromMilliseconds: (ticks: bigint) => isoTime(ticks, 3),
  timestampFromMicroseconds: (ticks: bigint) => isoTime(ticks, 6),
  timestampFromNanoseconds: (ticks: bigint) => isoTime(ticks, 9),
};

/** The rows of a Parquet file, one row group in memory at a time. */
export async function* readParquet(path: string, columns: Columns): AsyncGenerator<Entry> {
  const refuse = (error: Error): never => {
    throw new Error(
      `${path} cannot be read as Parquet (${error.message}). Save it again, or pass --format if it is text.`,
    );
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  columns.check(parquetSchema(metadata).children.map(({ element }) => element.name));
  if (metadata.row_groups.some((group) => group.total_byte_size > MAX_ROW_GROUP_BYTES)) {
    throw new Error(
      `${path} has a row group past the limit of ${MAX_ROW_GROUP_BYTES / 1e9} GB. Save it with a smaller row_group_size.`,
    );
  }

  let done = 0;
  for (const group of metadata.row_groups) {
    const range = { rowStart: done, rowEnd: done + Number(group.num_rows) };
    const rows = await parquetReadObjects({ file, metadata, compressors, parsers, utf8: false, ...range }).catch(
      refuse,
    );
    for (const row of rows) yield { row: plain(row) as Entry['row'], place: `row ${++done}` };
  }
}

function isoTime(ticks: bigint, digits: number): string {
  const perSecond = 10n ** BigInt(digits);
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const seconds = new Date(Number((ticks - fraction) / perSecond) * 1000).toISOString().slice(0, -5);
  return fraction === 0n ? `${seconds}Z` : `${seconds}.${String(fraction).padStart(digits, '0')}Z`;
}

/** A value as JSON can hold it: bytes as their text or else in base64, and null for what is absent. */
function plain(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString(isUtf8(value) ? 'utf8' : 'base64');
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plain(field)]));
}

// A cache file is a log of records, each with the results of one chunk:
//   count (4 bytes), body's length (4), body's SHA-256 (32), a tag for each key (4 each), body
// The tags say which records may hold a key, so that no other is read. Only the body is trusted, and only by its hash.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';

const HEADER_BYTES = 40;
const TAG_BYTES = 4;

/** Where a record lies in its file. */
export interface RecordPlace {
  tags: Int32Array;
  hash: Buffer;
  bodyStart: number;
  end: number;
}

/** A key is a digest in hex, so its first digits are as good as random. */
export const tagOf = (key: string): number => parseInt(key.slice(0, 2 * TAG_BYTES), 16) | 0;

const hashOf = (body: Buffer): Buffer => createHash('sha256').update(body).digest();

export function encodeRecord(entries: Map<string, unknown>): Buffer {
  const body = serialize(entries);
  const head = Buffer.alloc(HEADER_BYTES + TAG_BYTES * entries.size);
  head.writeUInt32LE(entries.size, 0);
  head.writeUInt32LE(body.length, 4);
  head.set(hashOf(body), 8);
  [...entries.keys()].forEach((key, i) => head.writeInt32LE(tagOf(key), HEADER_BYTES + TAG_BYTES * i));
  return Buffer.concat([head, body]);
}

type Read = (start: number, length: number) => Buffer;

/** Gives undefined if the file cannot be read, as when another process has just removed it. */
function reading<Result>(path: string, use: (read: Read) => Result): Result | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return use((start, length) => {
      const bytes = Buffer.alloc(length);
      readSync(descriptor!, bytes, 0, length, start);
      return bytes;
    });
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The records between two offsets, up to the first that is unfinished. */
export function scanRecords(path: string, from: number, to: number): RecordPlace[] {
  const places: RecordPlace[] = [];
  reading(path, (read) => {
    for (let start = from; start < to; start = places.at(-1)!.end) {
      const header = read(start, HEADER_BYTES);
      const count = header.readUInt32LE(0);
      const bodyStart = start + HEADER_BYTES + TAG_BYTES * count;
      const end = bodyStart + header.readUInt32LE(4);
      if (count === 0 || end > to) return;
      const bytes = read(start + HEADER_BYTES, TAG_BYTES * count);
      const tags = Int32Array.from({ length: count }, (_, i) => bytes.readInt32LE(TAG_BYTES * i));
      places.push({ tags, hash: header.subarray(8), bodyStart, end });
    }
  });
  return places;
}

/** A record's entries; undefined if it is damaged or gone. */
export function readRecord<Value>(path: string, { hash, bodyStart, end }: RecordPlace): Map<string, Value> | undefined {
  return reading(path, (read) => {
    const body = read(bodyStart, end - bodyStart);
    return hash.equals(hashOf(body)) ? deserialize(body) : undefined;
  });
}

import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, cacheLimit, listLogs, newLogPath, trimCache } from './cache-folder.js';
import { encodeRecord, readRecord, type RecordPlace, scanRecords, tagOf } from './cache-record.js';

/** Raise it with any change that moves a score by more than rounding. */
const SCORING_VERSION = 1;

/** A file is removed whole, so each is a small part of the limit. */
const FILES_IN_LIMIT = 128;

export interface Cache<Value> {
  /** A value for each key; undefined where there is none that is intact. */
  get(keys: string[]): (Value | undefined)[];
  /** Keeps all of the values or, if the process is killed meanwhile, none. */
  set(keys: string[], values: Value[]): void;
}

/** What this process knows of one identity's files. */
interface Logs {
  scanned: Map<string, RecordPlace[]>;
  writing?: { path: string; bytes: number };
}

// Kept between calls, so that rows scored one at a time share a file, and no file is scanned twice.
const logsByIdentity = new Map<string, Logs>();

/**
 * A disposable store. A process appends only to files that it made and reads those of all, so none needs a lock.
 * `identity` holds everything other than the key that determines a value.
 */
export function openCache<Value>(identity: object): Cache<Value> {
  const [folder, limit] = [cacheFolder(), cacheLimit()];
  const name = digest(JSON.stringify([SCORING_VERSION, identity]));
  const storedKey = (key: string): string => digest(name + key);
  const logs: Logs = logsByIdentity.get(join(folder, name)) ?? { scanned: new Map() };
  logsByIdentity.set(join(folder, name), logs);

  function writing(write: () => void): void {
    try {
      mkdirSync(folder, { recursive: true });
      write();
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new Error(
        `Cannot write to the cache in ${folder} (${code}). Set HALLUMETRY_CACHE to another folder, or pass --no-cache.`,
        { cause },
      );
    }
  }
  writing(() => trimCache(folder, limit));

  function scanWhatIsNew(): void {
    const scanned: Logs['scanned'] = new Map();
    for (const { path, bytes } of listLogs(folder, name)) {
      const known = logs.scanned.get(path) ?? [];
      const end = known.at(-1)?.end ?? 0;
      scanned.set(path, end < bytes ? known.concat(scanRecords(path, end, bytes)) : known);
    }
    logs.scanned = scanned;
  }

  function append(record: Buffer): void {
    const last = logs.writing;
    // A file of another size than was written has been removed, or has an unfinished record at its end.
    const isAsLeft = last && statSync(last.path, { throwIfNoEntry: false })?.size === last.bytes;
    const log = isAsLeft && last.bytes < limit / FILES_IN_LIMIT ? last : { path: newLogPath(folder, name), bytes: 0 };
    appendFileSync(log.path, record);
    logs.writing = { path: log.path, bytes: log.bytes + record.length };
  }

  return {
    get(keys) {
      const stored = keys.map(storedKey);
      const [wanted, tags] = [new Set(stored), new Set(stored.map(tagOf))];
      const found = new Map<string, Value>();
      scanWhatIsNew();
      for (const [path, places] of logs.scanned) {
        const before = found.size;
        for (const place of places.filter((each) => each.tags.some((tag) => tags.has(tag)))) {
          for (const [key, value] of readRecord<Value>(path, place) ?? [])
            if (wanted.delete(key)) found.set(key, value);
        }
        if (found.size > before) markUsed(path);
      }
      return stored.map((key) => found.get(key));
    },
    set(keys, values) {
      const record = encodeRecord(new Map(keys.map((key, i) => [storedKey(key), values[i]])));
      if (record.length > limit) return;
      writing(() => {
        append(record);
        trimCache(folder, limit);
      });
    },
  };
}

/** Keeps each of a list's values in a cache of its own, so that any of them can later be read alone. */
export function sideBySide<Value>(caches: Cache<Value>[]): Cache<Value[]> {
  return {
    get(keys) {
      const columns = caches.map((cache) => cache.get(keys));
      const rows = keys.map((_, row) => columns.map((column) => column[row]));
      return rows.map((values) => (values.includes(undefined) ? undefined : (values as Value[])));
    },
    set(keys, rows) {
      for (const [i, cache] of caches.entries())
        cache.set(
          keys,
          rows.map((values) => values[i]),
        );
    },
  };
}

function markUsed(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A file that is gone, or is another user's, keeps its place in the order of removal.
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

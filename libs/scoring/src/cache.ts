import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import envPaths from 'env-paths';

/** Raise it with any change that moves a score by more than rounding. */
const SCORING_VERSION = 1;

export interface Cache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

/**
 * A disposable store with one file for each key, so that it takes no memory and processes can share it.
 * `identity` holds everything other than the key that determines a value.
 */
export function openCache<Value>(identity: object): Cache<Value> {
  const root = process.env.HALLUMETRY_CACHE || envPaths('hallumetry', { suffix: '' }).cache;
  const folder = join(root, digest(JSON.stringify([SCORING_VERSION, identity])));
  const fileOf = (key: string): string => join(folder, digest(key).replace(/^../, '$&/'));

  function writing(write: () => void): void {
    try {
      write();
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new Error(
        `Cannot write to the cache in ${root} (${code}). Set HALLUMETRY_CACHE to another folder, or pass --no-cache.`,
        { cause },
      );
    }
  }
  writing(() => mkdirSync(folder, { recursive: true }));

  return {
    get(key) {
      try {
        return deserialize(readFileSync(fileOf(key)));
      } catch {
        // An entry that is absent, or was cut short by a power failure, is computed again.
        return undefined;
      }
    },
    set(key, value) {
      const file = fileOf(key);
      const unfinished = `${file}.${randomUUID()}`;
      writing(() => {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(unfinished, serialize(value));
        renameSync(unfinished, file);
      });
    },
  };
}

/** Keeps each of a list's values in a cache of its own, so that any of them can later be read alone. */
export function sideBySide<Value>(caches: Cache<Value>[]): Cache<Value[]> {
  return {
    get(key) {
      const values = caches.map((cache) => cache.get(key));
      return values.includes(undefined) ? undefined : (values as Value[]);
    },
    set: (key, values) => caches.forEach((cache, i) => cache.set(key, values[i])),
  };
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

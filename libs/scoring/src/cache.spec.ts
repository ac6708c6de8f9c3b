import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { serialize } from 'node:v8';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { clearCache, describeCache } from './cache-folder.js';
import { openCache } from './cache.js';

const MODEL = { weights: 'abc' };
const keysOf = (count, prefix = '') => Array.from({ length: count }, (_, i) => `${prefix}${i}`);
const valueOf = (key) => ({ key, nll: key.length / 7, hs: [null, -1.5], states: [Float32Array.of(1, 2)] });
const put = (cache, keys) => cache.set(keys, keys.map(valueOf));

let folder;
const files = () => fs.readdirSync(folder).map((name) => join(folder, name));
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'cache-'));
  vi.stubEnv('HALLUMETRY_CACHE', folder);
  vi.stubEnv('HALLUMETRY_CACHE_MB', undefined);
  return () => fs.rmSync(folder, { recursive: true });
});

/** Reads these bytes under a name that is new to this process, as another would. */
let copies = 0;
function readAnew(bytes, keys) {
  const [file] = files();
  fs.rmSync(file);
  fs.writeFileSync(file.replace(/\w{16}(?=\.\w+$)/, String(copies++).padStart(16, '0')), bytes);
  return openCache(MODEL).get(keys);
}

it('gives back what was put under the same key and identity, and nothing else', () => {
  put(openCache(MODEL), ['a', 'bb']);
  expect(openCache(MODEL).get(['bb', 'c', 'a'])).toEqual([valueOf('bb'), undefined, valueOf('a')]);
  expect(openCache({ weights: 'other' }).get(['a'])).toEqual([undefined]);
});

it('takes little more room than the numbers, in one file for many chunks', () => {
  const layers = Array.from({ length: 30 }, (_, i) => Math.sqrt(i + 0.5));
  for (const chunk of keysOf(20)) {
    const keys = keysOf(50, `${chunk}:`);
    openCache(MODEL).set(
      keys,
      keys.map(() => ({ hs: [...layers], me: [...layers], as: [...layers] })),
    );
  }
  expect(describeCache().current.files).toBe(1);
  expect(describeCache().current.bytes).toBeLessThan(1.3 * 1000 * 90 * Float64Array.BYTES_PER_ELEMENT);
});

it('never gives a wrong value, whichever byte has a flipped bit', () => {
  const keys = ['a', 'bb'];
  for (const key of keys) put(openCache(MODEL), [key]);
  const intact = fs.readFileSync(files()[0]);
  expect(readAnew(intact, keys)).toEqual(keys.map(valueOf));
  for (let at = 0; at < intact.length; at++) {
    const values = readAnew(
      intact.map((byte, i) => (i === at ? byte ^ (1 << (at % 8)) : byte)),
      keys,
    );
    expect(values).toContain(undefined);
    expect(values).toEqual(keys.map((key, i) => values[i] && valueOf(key)));
  }
});

it('keeps the chunks before one that was cut short, and those put after it', () => {
  for (const key of ['a', 'bb']) put(openCache(MODEL), [key]);
  fs.truncateSync(files()[0], fs.statSync(files()[0]).size - 1);
  put(openCache(MODEL), ['ccc']);
  expect(openCache(MODEL).get(['a', 'bb', 'ccc'])).toEqual([valueOf('a'), undefined, valueOf('ccc')]);
});

it('stays within its limit by dropping what was used least recently', () => {
  vi.stubEnv('HALLUMETRY_CACHE_MB', '0.035');
  const cache = openCache(MODEL);
  const putLarge = (key, bytes = 10_000) => cache.set([key], [new Uint8Array(bytes)]);
  for (const key of ['a', 'b', 'c']) {
    putLarge(key);
    for (const file of files()) fs.utimesSync(file, 0, fs.statSync(file).mtimeMs / 1000 - 60);
  }
  cache.get(['a']);
  putLarge('d');
  putLarge('too large', 40_000);
  expect(cache.get(['a', 'b', 'c', 'd', 'too large']).map(Boolean)).toEqual([true, false, true, true, false]);
  expect(describeCache().current.bytes).toBeLessThan(35_000);
});

it.each(['0', '-1', '2 GB'])('refuses the limit "%s"', (limit) => {
  vi.stubEnv('HALLUMETRY_CACHE_MB', limit);
  expect(() => openCache(MODEL)).toThrow(/HALLUMETRY_CACHE_MB.*number of megabytes/);
});

it('loses nothing when processes write at once', async () => {
  const program = `
    const { openCache } = await import(${JSON.stringify(new URL('../dist/cache.js', import.meta.url))});
    const cache = openCache(${JSON.stringify(MODEL)});
    for (let i = 0; i < 100; i++) cache.set([process.argv[1] + i], [i]);`;
  const writers = ['a', 'b', 'c'];
  const cache = openCache(MODEL);
  expect(cache.get(['a0'])).toEqual([undefined]);
  await Promise.all(
    writers.map((name) => promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, name])),
  );
  for (const name of writers) expect(cache.get(keysOf(100, name))).toEqual([...Array(100).keys()]);
});

describe('clearing', () => {
  function write(path, contents) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), contents);
  }
  const released = (digit) => join(digit.repeat(32), 'ab', 'c'.repeat(30));

  it('removes the entries of this version and of the released one', () => {
    put(openCache(MODEL), ['a']);
    const entry = serialize({ tokens: 3, nll: 1.5 });
    write(released('1'), entry);
    write(`${released('1')}.3b241101-e2bb-4255-8caf-4136c566a962`, entry);
    expect(describeCache()).toMatchObject({ current: { files: 1 }, outdated: { files: 2, bytes: 2 * entry.length } });
    expect(clearCache().files).toBe(3);
    expect(files()).toEqual([]);
  });

  it('leaves every other file, also when the limit is passed', () => {
    const others = ['notes.txt', 'my.hallumetry', released('2'), join('1'.repeat(32), 'ab', 'notes.txt')];
    for (const path of others) write(path, 'mine');
    const linked = join('elsewhere', 'ab', 'c'.repeat(30));
    for (const path of [released('1'), linked]) write(path, serialize({}));
    fs.symlinkSync(join(folder, 'elsewhere'), join(folder, '3'.repeat(32)), 'junction');
    vi.stubEnv('HALLUMETRY_CACHE_MB', '0.000001');
    put(openCache(MODEL), ['a']);
    expect(clearCache().files).toBe(1);
    expect([...others, linked].filter((path) => !fs.existsSync(join(folder, path)))).toEqual([]);
  });

  it('does not disturb a run under way', () => {
    const cache = openCache(MODEL);
    put(cache, ['a']);
    cache.get(['a']);
    clearCache();
    put(cache, ['bb']);
    expect(cache.get(['a', 'bb'])).toEqual([undefined, valueOf('bb')]);
  });
});

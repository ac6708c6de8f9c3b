import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Adapter } from '../engine/adapter.js';
import { digestNotePath } from './cache.js';
import { readText } from './files.js';

const SHA256 = /^[0-9a-f]{64}$/;

/** The hash, in hex, of `header` and then the files' bytes. */
export async function hashFiles(paths: string[], algorithm = 'sha256', header = ''): Promise<string> {
  const hash = createHash(algorithm).update(header);
  for (const path of paths) {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  }
  return hash.digest('hex');
}

/** Hashes a file once, and then trusts the note for as long as the file's size and times stay the same. */
async function notedDigest(path: string, note: string): Promise<string> {
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  const stamp = [size, mtimeNs, ctimeNs].join();
  const [notedStamp, noted] = (await readText(note).catch(() => '')).split(' ');
  if (notedStamp === stamp && SHA256.test(noted)) return noted;
  const digest = await hashFiles([path]);
  // The note only saves time, so a cache that cannot be written is no failure.
  await mkdir(dirname(note), { recursive: true })
    .then(() => writeFileAtomic(note, `${stamp} ${digest}`))
    .catch(() => {});
  return digest;
}

/** The hub's cache links a large file to a blob named by its SHA-256. Where it has no symbolic links, a note serves. */
async function weightFileDigest(path: string): Promise<string> {
  const blob = await realpath(path);
  if (basename(dirname(blob)) === 'blobs' && SHA256.test(basename(blob))) return basename(blob);
  const note = digestNotePath(path);
  return note ? notedDigest(path, note) : hashFiles([path]);
}

/**
 * One file's SHA-256, or the SHA-256 of the shards' digests. An adapter adds its file's digest and its scaling, but not
 * the name of its base, so that the base can move.
 */
export async function weightsDigest(paths: string[], adapter?: Adapter): Promise<string> {
  const parts = await Promise.all(paths.map(weightFileDigest));
  if (adapter) parts.push(await weightFileDigest(adapter.file), JSON.stringify(adapter.scaling));
  return parts.length === 1 ? parts[0] : createHash('sha256').update(parts.join('')).digest('hex');
}

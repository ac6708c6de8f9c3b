import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname } from 'node:path';

/** The hash, in hex, of `header` and then the files' bytes. */
export async function hashFiles(paths: string[], algorithm = 'sha256', header = ''): Promise<string> {
  const hash = createHash(algorithm).update(header);
  for (const path of paths) {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  }
  return hash.digest('hex');
}

/** The hub's cache names a large file by its SHA-256, which saves reading it. */
async function weightFileDigest(path: string): Promise<string> {
  const blob = await realpath(path);
  const named = basename(dirname(blob)) === 'blobs' && /^[0-9a-f]{64}$/.test(basename(blob));
  return named ? basename(blob) : hashFiles([path]);
}

/** One file's SHA-256, or the SHA-256 of the shards' digests. */
export async function weightsDigest(paths: string[]): Promise<string> {
  const digests = await Promise.all(paths.map(weightFileDigest));
  return digests.length === 1 ? digests[0] : createHash('sha256').update(digests.join('')).digest('hex');
}

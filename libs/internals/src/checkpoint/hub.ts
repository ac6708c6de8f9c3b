import { dirname } from 'node:path';
import * as z from 'zod';
import { COMMIT } from './cache.js';
import { fileName, TOOL_TEMPLATE } from './files.js';
import { accessToken, Denied, endpoint, request, unreachable, Unreachable, type RequestOptions } from './request.js';

export interface RemoteFile {
  size: number;
  /** SHA-256 for a large file, git's SHA-1 for a small one. The hub masks it from those who may not read a gated model. */
  hash?: string;
}

export interface Listing {
  commit: string;
  files: Map<string, RemoteFile>;
}

export const isOffline = (): boolean => /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');

const MASKED = /^\*+$/;
const hashLike = (digits: RegExp): z.ZodType<string> => z.string().regex(digits).or(z.string().regex(MASKED));

const entry = z.object({
  path: fileName.or(z.literal(TOOL_TEMPLATE)),
  size: z.int().nonnegative(),
  oid: hashLike(COMMIT),
  lfs: z.object({ oid: hashLike(/^[0-9a-f]{64}$/) }).nullish(),
});

/** The commit that a revision names now, the files at its top level, and its tool template. */
export async function listRevision(id: string, revision: string, options: RequestOptions): Promise<Listing> {
  const { listFiles, modelInfo } = await import('@huggingface/hub');
  const hub = { hubUrl: endpoint(), fetch: (url: unknown) => request(String(url), options) };
  await accessToken();
  try {
    const commit = COMMIT.test(revision)
      ? revision
      : (await modelInfo({ ...hub, name: id, revision, additionalFields: ['sha'] })).sha;
    if (!COMMIT.test(commit)) throw new Error('its answer names no commit');

    const files = new Map<string, RemoteFile>();
    async function addFolder(path?: string): Promise<void> {
      for await (const listed of listFiles({ ...hub, repo: { type: 'model', name: id }, revision: commit, path })) {
        if (!path && listed.path === dirname(TOOL_TEMPLATE)) await addFolder(listed.path);
        // Names and hashes become paths, so an entry that is not well formed is passed over.
        const file = entry.safeParse(listed).data;
        if (!file || listed.type !== 'file') continue;
        const hash = file.lfs?.oid ?? file.oid;
        files.set(file.path, { size: file.size, hash: MASKED.test(hash) ? undefined : hash });
      }
    }
    await addFolder();
    return { commit, files };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error instanceof Denied || error instanceof Unreachable ? error : unreachable(error);
  }
}

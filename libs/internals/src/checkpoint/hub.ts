import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { COMMIT, huggingFaceHome } from './cache.js';
import { fileName, readText } from './files.js';

/** The hub did not answer, or broke off. Trying again later may work. */
export class Unreachable extends Error {}

/** The hub does not have the model, or does not show it to this user. */
export class Denied extends Error {}

export interface RemoteFile {
  size: number;
  /** SHA-256 for a large file, git's SHA-1 for a small one. */
  hash: string;
}

export interface Listing {
  commit: string;
  files: Map<string, RemoteFile>;
}

export const endpoint = (): string => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

export const isOffline = (): boolean => /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');

/** `HF_TOKEN`, else the token that `hf auth login` saved. */
async function accessToken(): Promise<string> {
  const saved = process.env.HF_TOKEN_PATH || join(huggingFaceHome(), 'token');
  const token = (process.env.HF_TOKEN || (existsSync(saved) ? await readText(saved) : '')).trim();
  // Checked here because fetch would quote a malformed token in its error.
  if (/[^\x21-\x7e]/.test(token)) throw new Error('the Hugging Face token has stray characters; set HF_TOKEN again.');
  return token;
}

export function unreachable(error: unknown): Unreachable {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const reason = cause instanceof Error ? cause.message || (cause as NodeJS.ErrnoException).code : cause;
  return new Unreachable(
    `${endpoint()} could not be reached (${reason}); check the connection and run again, or name a folder that holds the model.`,
    { cause },
  );
}

function failure({ status, headers }: Response): Error {
  const code = headers.get('x-error-code');
  if (code === 'GatedRepo') {
    return new Denied(`it is gated; accept its terms on ${endpoint()} and set HF_TOKEN to a token of that account.`);
  }
  if (code === 'RevisionNotFound') return new Denied('it has no such revision; check the part after "@".');
  if ([401, 403, 404].includes(status)) {
    return new Denied(
      `there is no such folder, and ${endpoint()} has no such model or denies access (HTTP ${status}); ` +
        'check the spelling, or set HF_TOKEN if the model is private or gated.',
    );
  }
  return unreachable(`HTTP ${status}`);
}

/** A successful response. `fetch` drops the token when it is redirected to another host. */
export async function request(
  url: string,
  signal?: AbortSignal,
  headers: Record<string, string> = {},
): Promise<Response> {
  const token = await accessToken();
  const response = await fetch(url, {
    signal,
    headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
  }).catch((error) => {
    signal?.throwIfAborted();
    throw unreachable(error);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw failure(response);
}

const entry = z.object({
  path: fileName,
  size: z.int().nonnegative(),
  oid: z.string().regex(COMMIT),
  lfs: z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/) }).nullish(),
});

/** The commit that a revision names now, and the files at its top level. */
export async function listRevision(id: string, revision: string, signal?: AbortSignal): Promise<Listing> {
  const { listFiles, modelInfo } = await import('@huggingface/hub');
  const hub = { hubUrl: endpoint(), fetch: (url: unknown) => request(String(url), signal) };
  await accessToken();
  try {
    const commit = COMMIT.test(revision)
      ? revision
      : (await modelInfo({ ...hub, name: id, revision, additionalFields: ['sha'] })).sha;
    if (!COMMIT.test(commit)) throw new Error('its answer names no commit');

    const files = new Map<string, RemoteFile>();
    for await (const listed of listFiles({ ...hub, repo: { type: 'model', name: id }, revision: commit })) {
      // Names and hashes become paths, so an entry that is not well formed is passed over.
      const file = entry.safeParse(listed).data;
      if (file && listed.type === 'file') files.set(file.path, { size: file.size, hash: file.lfs?.oid ?? file.oid });
    }
    return { commit, files };
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Denied || error instanceof Unreachable ? error : unreachable(error);
  }
}

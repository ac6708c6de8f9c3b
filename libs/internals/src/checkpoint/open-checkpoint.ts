import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { DEFAULT_RENDERING } from '@hallumetry/formats';
import { describe } from '../families/index.js';
import type { Checkpoint, CheckpointOptions, Digests } from '../types.js';
import {
  cachedCommit,
  COMMIT,
  expandHome,
  knownAbsent,
  namesIn,
  recordAbsent,
  recordCommit,
  snapshotFolder,
} from './cache.js';
import { hashFiles, weightsDigest } from './digests.js';
import { download } from './download.js';
import {
  CONFIG,
  GENERATION_CONFIG,
  missingWeights,
  readJson,
  TEMPLATE,
  TEMPLATE_FILES,
  TOKENIZER,
  weightNames,
  type Source,
} from './files.js';
import { Denied, endpoint, isOffline, listRevision, Unreachable, type Listing } from './hub.js';
import { loadTokenizer } from './tokenizer.js';

export const DEFAULT_MODEL = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';

/** The commits of the stored runs, each with the template files that it does not have. */
const PINNED = new Map([
  ['HuggingFaceTB/SmolLM2-135M-Instruct', { commit: '12fd25f77366fa6b3b4b768ec3050bf629380bac', lacks: [TEMPLATE] }],
  ['HuggingFaceTB/SmolLM2-360M-Instruct', { commit: 'a10cc1512eabd3dde888204e902eca88bddb4951', lacks: [TEMPLATE] }],
  [DEFAULT_MODEL, { commit: '31b70e2e869a7173562077fd711b654946d38674', lacks: [TEMPLATE] }],
  ['HuggingFaceTB/SmolLM3-3B', { commit: 'fcdab600285a1a9288ed2b08a38e2499bb9cca79', lacks: [] }],
]);

const OPTIONAL_FILES = [...TEMPLATE_FILES, GENERATION_CONFIG];

/** `name` or `owner/name`, then perhaps `@revision`. No part starts with a dot, so none can leave the cache. */
const HUB_NAME = /^(?<id>\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(?<revision>\w[\w.+-]*(?:\/\w[\w.+-]*)*))?$/;

/** Refuses what cannot be run, and only then asks for the weights. */
async function assemble(source: Source, id: string, revision: string | null): Promise<Checkpoint> {
  const { names, path } = source;
  if (!names.has(CONFIG)) {
    const gguf = [...names].find((name) => name.endsWith('.gguf'));
    if (gguf) throw missingWeights(new Set([gguf]));
    throw new Error(`it has no ${CONFIG}; name a whole model, as transformers' save_pretrained writes it.`);
  }
  const configFile = await path(CONFIG);
  const config = await readJson(configFile);
  const architecture = describe(config);
  const weights = await weightNames(source);
  if (!names.has(TOKENIZER)) {
    throw new Error(
      `it has no ${TOKENIZER}; save its tokenizer beside the weights with transformers' save_pretrained.`,
    );
  }

  const paths = async (wanted: string[]): Promise<string[]> => {
    const found = [];
    for (const name of wanted) found.push(await path(name));
    return found;
  };
  // In this order, so that a cache that has the tokenizer and the weights does not lack the template.
  const templateFiles = await paths(TEMPLATE_FILES.filter((name) => names.has(name)));
  if (names.has(GENERATION_CONFIG)) await path(GENERATION_CONFIG);
  const tokenizerFile = await path(TOKENIZER);
  const weightFiles = await paths(weights);

  const computeDigests = async (): Promise<Digests> => ({
    weights: await weightsDigest(weightFiles),
    config: await hashFiles([configFile]),
    tokenizer: await hashFiles([tokenizerFile]),
    template: await hashFiles(templateFiles),
  });
  let digests: Promise<Digests> | undefined;
  return {
    id,
    revision,
    architecture,
    weightFiles,
    loadTokenizer: (rendering = DEFAULT_RENDERING) => loadTokenizer(source, config, rendering),
    digests: () => (digests ??= computeDigests()),
  };
}

async function folderSource(folder: string): Promise<Source> {
  return { names: await namesIn(folder), path: async (name) => join(folder, name) };
}

function hubSource(id: string, { commit, files }: Listing, options: CheckpointOptions): Source {
  return {
    names: new Set(files.keys()),
    async path(name) {
      const path = join(snapshotFolder(id, commit), name);
      const url = `${endpoint()}/${id}/resolve/${commit}/${encodeURIComponent(name)}`;
      await download({ ...files.get(name)!, id, name, url, path }, options);
      return path;
    },
  };
}

/** A cached commit that has a config, a tokenizer and all its weights. */
async function cachedSource(id: string, commit: string): Promise<Source | undefined> {
  const source = await folderSource(snapshotFolder(id, commit));
  const weights = await weightNames(source).catch(() => undefined);
  return weights && source.names.has(CONFIG) && source.names.has(TOKENIZER) ? source : undefined;
}

/** Whether every optional file is either cached or known not to exist. */
async function isSettled(id: string, commit: string, { names }: Source): Promise<boolean> {
  const absent = await knownAbsent(id, commit);
  const pinned = PINNED.get(id);
  // A pinned model ends an answer with the token that closes its turn, so it can do without its generation config.
  if (pinned?.commit === commit) for (const name of [...pinned.lacks, GENERATION_CONFIG]) absent.add(name);
  return OPTIONAL_FILES.every((name) => names.has(name) || absent.has(name));
}

async function openFromHub(id: string, revision: string, options: CheckpointOptions): Promise<Checkpoint> {
  const commit = await cachedCommit(id, revision);
  const source = commit && (await cachedSource(id, commit));
  const openCached = source && (() => assemble(source, id, commit));
  if (openCached && (isOffline() || (COMMIT.test(revision) && (await isSettled(id, commit, source))))) {
    return openCached();
  }
  if (isOffline()) {
    throw new Error('it is neither a folder nor fully cached, and HF_HUB_OFFLINE is set; unset that to download it.');
  }

  let listing;
  try {
    listing = await listRevision(id, revision, options.signal);
  } catch (error) {
    if (openCached && (error instanceof Unreachable || error instanceof Denied)) return openCached();
    throw error;
  }
  const checkpoint = await assemble(hubSource(id, listing, options), id, listing.commit);
  const absent = OPTIONAL_FILES.filter((name) => !listing.files.has(name));
  // These notes only spare later requests, so a cache that cannot be written is no failure.
  await Promise.allSettled([recordAbsent(id, listing.commit, absent), recordCommit(id, revision, listing.commit)]);
  return checkpoint;
}

async function open(model: string, options: CheckpointOptions): Promise<Checkpoint> {
  const folder = resolve(expandHome(model));
  const entry = model !== '' && existsSync(folder) ? statSync(folder) : undefined;
  if (entry?.isDirectory()) return assemble(await folderSource(folder), basename(folder), null);
  if (entry && model.endsWith('.gguf')) throw missingWeights(new Set([basename(folder)]));
  if (entry) throw new Error(`it is a file; name the folder that holds ${CONFIG} and the weights.`);

  const name = HUB_NAME.exec(model)?.groups;
  if (!name) throw new Error(`there is no such folder, and it is not a Hugging Face id such as ${DEFAULT_MODEL}.`);
  return openFromHub(name.id, name.revision ?? PINNED.get(name.id)?.commit ?? 'main', options);
}

/** Opens a folder, or a Hugging Face `id` or `id@revision`, downloading what the cache lacks. */
export async function openCheckpoint(model: string, options: CheckpointOptions = {}): Promise<Checkpoint> {
  try {
    return await open(model, options);
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new Error(`Cannot open the model "${model}": ${(cause as Error).message}`, { cause });
  }
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, rmdir } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { FIGURES_VARIABLE, PUBLICATIONS_FILE } from '@hallumetry/charts';
import { sort } from 'd3-array';
import pMap from 'p-map';
import writeFileAtomic from 'write-file-atomic';
import { CHECKOUT } from './checkout.js';
import { type Figure, INDEX_FILE, indexFiles, readIndex } from './figure-index.js';
import { type Cell, executeNotebook, formatNotebook, parseNotebook } from './notebook.js';

export interface FigureOptions {
  /** Folders of stored runs, in place of all those in data/runs. Needs `out`. */
  runs?: string[];
  /** The folder that gets figures/ and notebooks/. The checkout is then left as it is. */
  out?: string;
  /** Executes only the notebook with this number or name, and keeps the figures of the others. */
  notebook?: string;
  /** The folder that holds notebooks/. Default: the checkout. */
  root?: string;
  /** Called as each notebook finishes. */
  onExecuted?: (notebook: string) => void;
}

interface Execution {
  notebook: string;
  /** The notebook's file as it was read. */
  original: string;
  cells: Cell[];
  figures: Figure[];
  files: [name: string, content: Buffer][];
}

/** A kernel takes about half a gigabyte. */
const MAX_KERNELS = 4;

function findNotebooks(folder: string, wanted?: string): string[] {
  const all = sort(readdirSync(folder).filter((file) => file.endsWith('.ipynb')));
  if (wanted === undefined) return all;
  const found = all.filter((file) =>
    /^\d+$/.test(wanted) ? parseInt(file) === Number(wanted) : file.includes(wanted),
  );
  if (found.length !== 1) throw new Error(`"${wanted}" does not name one notebook. Choose from: ${all.join(', ')}.`);
  return found;
}

async function execute(folder: string, notebook: string, runs: string[] = []): Promise<Execution> {
  const original = readFileSync(join(folder, notebook), 'utf8');
  const staging = await mkdtemp(join(tmpdir(), 'figures-'));
  const env = {
    ...process.env,
    [FIGURES_VARIABLE]: staging,
    HALLUMETRY_RUNS: runs.map((run) => resolve(run)).join(delimiter) || undefined,
    // Printed values would otherwise have colour codes under Nx, and none without it.
    FORCE_COLOR: '0',
  };
  try {
    const cells = await executeNotebook(notebook, parseNotebook(notebook, original), { cwd: folder, env });
    const list = join(staging, PUBLICATIONS_FILE);
    const lines = existsSync(list) ? readFileSync(list, 'utf8').trim().split('\n') : [];
    const figures = lines.map((line): Figure => ({ ...JSON.parse(line), notebook }));
    const names = figures.flatMap(({ files }) => files);
    return {
      notebook,
      original,
      cells,
      figures,
      files: names.map((name) => [name, readFileSync(join(staging, name))]),
    };
  } finally {
    await rm(staging, { recursive: true });
  }
}

/** After one notebook fails, no other starts, and those under way end before the error is thrown. */
async function executeAll(folder: string, { notebook, runs, onExecuted }: FigureOptions): Promise<Execution[]> {
  const errors: unknown[] = [];
  const executions = await pMap(
    findNotebooks(folder, notebook),
    async (name) => {
      if (errors.length > 0) return [];
      try {
        const execution = await execute(folder, name, runs);
        onExecuted?.(name);
        return [execution];
      } catch (error) {
        errors.push(error);
        return [];
      }
    },
    { concurrency: Math.min(availableParallelism(), MAX_KERNELS) },
  );
  if (errors.length > 0) throw errors[0];
  return executions.flat();
}

function refuseDuplicates(figures: Figure[]): void {
  const writers = new Map(indexFiles([]).map(([file]) => [file, 'the index']));
  for (const { files, notebook } of figures) {
    for (const file of files) {
      const writer = writers.get(file);
      if (writer) throw new Error(`Both ${writer} and ${notebook} write ${file}. Give one of them another name.`);
      writers.set(file, notebook);
    }
  }
}

function differs(path: string, content: string | Buffer): boolean {
  return existsSync(path) && !readFileSync(path).equals(Buffer.from(content));
}

async function write(path: string, content: string | Buffer): Promise<void> {
  if (existsSync(path) && !differs(path, content)) return;
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { fsync: false });
}

async function remove(path: string): Promise<void> {
  await rm(path, { force: true });
  if (existsSync(dirname(path)) && readdirSync(dirname(path)).length === 0) await rmdir(dirname(path));
}

/** Executes the notebooks on the real kernel. Nothing is written until every one of them has succeeded. */
export async function makeFigures(options: FigureOptions = {}): Promise<void> {
  const { runs, root = CHECKOUT, out = root } = options;
  const inPlace = resolve(out) === resolve(root);
  if (runs && inPlace) throw new Error("Figures of chosen runs would replace the checkout's own. Pass --out FOLDER.");
  const folder = join(out, 'figures');
  const earlier = readIndex(folder);

  const executions = await executeAll(join(root, 'notebooks'), options);
  const kept = earlier.filter(({ notebook }) => options.notebook !== undefined && notebook !== executions[0].notebook);
  const figures = sort([...kept, ...executions.flatMap(({ figures }) => figures)], ({ notebook }) => notebook);
  refuseDuplicates(figures);
  const files = new Map<string, string | Buffer>([...indexFiles(figures), ...executions.flatMap(({ files }) => files)]);

  const own = new Set(earlier.flatMap(({ files }) => files));
  if (existsSync(join(folder, INDEX_FILE))) for (const [file] of indexFiles([])) own.add(file);
  for (const [file, content] of files) {
    if (!own.has(file) && differs(join(folder, file), content)) {
      throw new Error(`${join(folder, file)} is not in the index of figures, and would be overwritten. Move it away.`);
    }
  }
  for (const { notebook, original } of executions) {
    if (inPlace && differs(join(root, 'notebooks', notebook), original)) {
      throw new Error(`${notebook} was saved while it ran, so nothing was written. Run the command again.`);
    }
  }

  // In this order, a kill leaves no file that the index does not list.
  for (const { files: listed } of kept) for (const file of listed) own.delete(file);
  for (const file of own) if (!files.has(file)) await remove(join(folder, file));
  for (const [file, content] of files) await write(join(folder, file), content);
  for (const { notebook, cells } of executions) await write(join(out, 'notebooks', notebook), formatNotebook(cells));
}

import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import type { Scorer } from '@hallumetry/scoring';
import {
  type Category,
  evaluate,
  functionOf,
  isWrong,
  type Item,
  MIN_FUNCTIONS,
  type Observation,
  plant,
  plantedAttempts,
  type ProbeResults,
  RESULTS_FORMAT,
  sampleItems,
  type Selection,
  type Source,
  titleOf,
} from '@hallumetry/tool-calls';
import { setupOf } from '../open-model.js';
import { count, tell } from '../terminal/messages.js';
import type { ModelOptions, Row } from '../types.js';
import { UsageError } from '../usage-error.js';
import { checkWritable, replaceFile } from '../writing/atomic.js';
import { toJson } from '../json.js';
import { readBfcl } from './bfcl.js';
import { generateAttempts, observe } from './observe.js';
import { openForProbe } from './open-for-probe.js';
import { report } from './report.js';
import { probeOf } from './saved-probe.js';

export interface TrainFlags extends Pick<ModelOptions, 'model' | 'device' | 'layers' | 'cache'> {
  bfcl?: string;
  categories: Category[];
  items?: number;
  sources: Source[];
  maxTokens: number;
  out?: string;
  calls?: string;
  save?: string;
}

export async function train(flags: TrainFlags, signal: AbortSignal): Promise<void> {
  const { categories, sources, maxTokens, out, calls, save } = flags;
  await checkOutputs(flags);
  const bfcl = await readBfcl(categories, flags.bfcl, signal);
  const items = sampleItems(bfcl.items.flat(), flags.items);
  checkEnough(items);
  // Wrong values come from an item's whole category, so that they depend neither on the sample nor on other categories.
  const planted = new Map(sources.includes('planted') ? bfcl.items.flatMap((category) => [...plant(category)]) : []);

  const scorer = await openForProbe(flags, signal);
  try {
    const generated = sources.includes('generated') ? await generateAttempts(scorer, items, maxTokens, signal) : null;
    const attempts = [...items.flatMap((item) => plantedAttempts(item, planted)), ...(generated?.rows ?? [])];
    const { rows, failures } = await observe(scorer, attempts, signal);
    const unscored = [...(generated?.failures ?? []), ...failures];
    if (rows.length === 0 && unscored.length > 0) throw new Error(`No call could be scored. ${unscored[0]}`);
    if (unscored.length > 0) tell(`Left out ${count(unscored.length, 'call')}. The first is ${unscored[0]}`);
    if (generated?.cutOff) tell(`${count(generated.cutOff, 'response')} reached --max-tokens ${maxTokens}.`);
    if (calls) await writeLines(rows.map(callRow), calls);

    const results: ProbeResults = {
      format: RESULTS_FORMAT,
      model: { ...scorer.model, digests: await scorer.model.digests() },
      device: scorer.device,
      data: { categories, items: items.length, sha256: bfcl.sha256 },
      generation: generated && { maxTokens, cutOff: generated.cutOff },
      unscored: unscored.length,
      evaluations: await evaluateAll(rows, sources, scorer, signal),
    };
    const made = results.evaluations.filter((each) => 'auroc' in each);
    if (made.length > 0) process.stdout.write(report(made));
    const refusals = results.evaluations.filter((each) => 'error' in each);
    for (const { error } of refusals) tell(error);
    if (refusals.length > 0) process.exitCode = 1;

    const [first] = results.evaluations;
    if (out && made.length > 0) await writeLines([results], out);
    if (save && 'auroc' in first)
      await writeLines([probeOf(rows, first, scorer.layers, await setupOf(scorer, null))], save);
  } finally {
    await scorer.close();
  }
}

async function checkOutputs({ out, calls, save, sources }: TrainFlags): Promise<void> {
  if (save && sources.length > 1) {
    throw new UsageError('--save keeps one probe. Add --sources planted or --sources generated.');
  }
  for (const [flag, file, extension] of [
    ['--out', out, '.json'],
    ['--save', save, '.json'],
    ['--calls', calls, '.jsonl'],
  ] as const) {
    if (file && extname(file).toLowerCase() !== extension)
      throw new UsageError(`Give ${flag} a name that ends in ${extension}, not ${file}.`);
  }
  const files = [out, calls, save].filter((file) => file !== undefined);
  if (new Set(files.map((file) => resolve(file))).size < files.length) {
    throw new UsageError('--out and --save name the same file. Give each its own.');
  }
  for (const file of files) await checkWritable(file);
}

function checkEnough(items: Item[]): void {
  const functions = new Set(items.map(functionOf)).size;
  if (functions >= MIN_FUNCTIONS) return;
  throw new UsageError(
    `Too few items for a probe: they call ${count(functions, 'function')}, and it needs ${MIN_FUNCTIONS}. Use more items.`,
  );
}

async function evaluateAll(
  rows: Observation[],
  sources: Source[],
  { layers }: Scorer,
  signal: AbortSignal,
): Promise<ProbeResults['evaluations']> {
  const selections: Selection[] = sources.map((source) => ({ source, subset: 'all' }));
  if (sources.includes('generated')) selections.push({ source: 'generated', subset: 'parsed' });
  const evaluations = [];
  for (const selection of selections) {
    tell(`Cross-validating: ${titleOf(selection)}.`);
    evaluations.push(await evaluate(rows, selection, { layers, signal }));
  }
  return evaluations;
}

/** In the form that `probe apply` reads. */
function callRow(row: Observation): Row {
  const { item, source, response, verdict } = row;
  return { id: item.id, source, verdict, wrong: isWrong(row), messages: item.turns, tools: item.tools, response };
}

async function writeLines(values: object[], file: string): Promise<void> {
  await replaceFile(file, (scratch) =>
    writeFile(
      scratch,
      values.map((value) => `${toJson(value)}\n`),
    ),
  );
  tell(`Wrote ${file}.`);
}

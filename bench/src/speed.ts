import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { timeProduct } from '@hallumetry/internals';
import { median, minIndex } from 'd3-array';
import {
  comparison,
  HARDWARE,
  largestDifferences,
  measureBaseline,
  measureProduct,
  parseRows,
  summarize,
  torchDevice,
  type Measurement,
} from './measure.js';
import { workload } from './workload.js';

interface Options {
  pairs: string;
  rows?: number;
  model: string;
  device: string;
  normalize: boolean;
  baseline: boolean;
  npx: boolean;
  batch: string;
  stems: string | false;
  memory?: string;
  repeats: number;
  python: string;
}

const options = comparison('speed', 'Runs hallumetry and the PyTorch baselines, in turns, on the same pairs.')
  .option('--pairs <file>', 'JSON Lines', 'bench/pairs.jsonl')
  .option('--rows <count>', 'use only the first rows', Number)
  .option('--memory <size>', "hallumetry's limit")
  .option('--no-normalize', 'score no perturbations')
  .option('--no-baseline', 'run hallumetry alone')
  .option('--npx', 'start hallumetry through npx, not node', false)
  .option('--batch <sizes>', "the baseline's batch sizes; its fastest counts", '16,32,64')
  .option('--stems <counts>', 'the same for the baseline that shares prefixes, in prompts', '4,8,16')
  .option('--no-stems', 'leave that baseline out')
  .option('--repeats <count>', 'rounds to time', Number, 3)
  .parse()
  .opts<Options>();

/** One thread's best operations a second on square float32 matrices, times the cores. */
async function matMulCeiling(): Promise<number> {
  const size = 768;
  return (availableParallelism() * 2 * size ** 3) / (await timeProduct('cpu', size, { repeats: 100, threads: 1 }));
}

const rows = parseRows(readFileSync(options.pairs, 'utf8')).slice(0, options.rows);
const flags = ['--model', options.model, ...(options.normalize ? ['--normalize'] : [])];
const { tokens, nodes, operations } = await workload(rows, options.model, options.normalize);
const ceiling = await matMulCeiling();
console.log(`${HARDWARE}; MatMul ceiling ${(ceiling / 1e9).toFixed(0)} GFLOP/s`);
console.log(`${options.model}: ${rows.length} rows, ${tokens} tokens, ${nodes} with shared prefixes counted once`);

function report(name: string, measured: Measurement): Measurement {
  const { seconds, secondsAfterLoading, gigabytes } = measured;
  console.log(
    `${name.padEnd(36)} ${seconds.toFixed(2)} s, ${secondsAfterLoading.toFixed(2)} s after loading, ` +
      `${(tokens / secondsAfterLoading).toFixed(0)} tokens/s, ${gigabytes.toFixed(2)} GB`,
  );
  return measured;
}

const ownFlags = [...flags, '--device', options.device, ...(options.memory ? ['--memory', options.memory] : [])];
const runProduct = async (): Promise<Measurement> =>
  report('hallumetry', await measureProduct(rows, ownFlags, options));

/** Tries each batch size, and returns the function that runs the fastest. */
async function fastest(name: string, sizes: string, more: string[]): Promise<() => Promise<Measurement>> {
  const runs = sizes.split(',').map((size) => async () => {
    const all = [...flags, ...more, '--device', torchDevice(options.device), '--batch', size];
    return report(`${name}, batch ${size}`, await measureBaseline(rows, options.python, all));
  });
  const seconds: number[] = [];
  for (const run of runs.length > 1 ? runs : []) seconds.push((await run()).secondsAfterLoading);
  return runs[Math.max(0, minIndex(seconds))];
}

const baselines = new Map<string, () => Promise<Measurement>>();
if (options.baseline) baselines.set('PyTorch', await fastest('PyTorch', options.batch, []));
if (options.baseline && options.stems) {
  const name = 'PyTorch sharing prefixes';
  baselines.set(name, await fastest(name, options.stems, ['--share-prefixes']));
}

// A machine's speed drifts, so each run of a baseline is set against the runs of hallumetry just before and after it.
const ours = [await runProduct()];
const turns: { name: string; theirs: Measurement; around: Measurement[] }[] = [];
for (let round = 0; round < options.repeats; round++) {
  for (const [name, run] of baselines) {
    const theirs = await run();
    ours.push(await runProduct());
    turns.push({ name, theirs, around: ours.slice(-2) });
  }
}
while (ours.length < options.repeats) ours.push(await runProduct());

const fraction = operations / median(ours, ({ secondsAfterLoading }) => secondsAfterLoading)! / ceiling;
console.log(`Fraction of the CPU's MatMul ceiling, after loading: ${(100 * fraction).toFixed(0)}%`);

for (const name of baselines.keys()) {
  const own = turns.filter((turn) => turn.name === name);
  const ratios = (key: 'seconds' | 'secondsAfterLoading'): string =>
    summarize(own.map(({ theirs, around: [before, after] }) => theirs[key] / ((before[key] + after[key]) / 2)));
  console.log(
    `Median ratio to ${name}: ${ratios('seconds')} for the whole command, ${ratios('secondsAfterLoading')} after loading`,
  );
  console.log(largestDifferences(ours[0].scored, own[0].theirs.scored));
}

import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { timeProduct } from '@hallumetry/internals';
import { Command } from 'commander';
import { max, median, min, minIndex, range } from 'd3-array';
import { HARDWARE, SMALL_MODEL, measureBaseline, measureProduct, parseRows, type Measurement } from './measure.js';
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
  repeats: number;
  python: string;
}

const options = new Command('nx run bench:speed')
  .description('Runs hallumetry and the PyTorch baseline, in turns, on the same pairs.')
  .option('--pairs <file>', 'JSON Lines', 'bench/pairs.jsonl')
  .option('--rows <count>', 'use only the first rows', Number)
  .option('--model <id or folder>', 'the checkpoint', SMALL_MODEL)
  .option('--device <name>', "hallumetry's device; the baseline uses the CPU", 'cpu')
  .option('--no-normalize', 'score no perturbations')
  .option('--no-baseline', 'run hallumetry alone')
  .option('--npx', 'start hallumetry through npx, not node', false)
  .option('--batch <sizes>', "the baseline's batch sizes; its fastest counts", '16,32,64')
  .option('--repeats <count>', 'rounds to time', Number, 3)
  .option('--python <command>', 'a Python with torch and transformers', 'python3')
  .parse()
  .opts<Options>();

/** One thread's best operations a second on square float32 matrices, times the cores. */
async function matMulCeiling(): Promise<number> {
  const size = 768;
  return (availableParallelism() * 2 * size ** 3) / (await timeProduct('cpu', size, { repeats: 100, threads: 1 }));
}

function largestDifference(one: Measurement, other: Measurement, statistic: string): number | undefined {
  const [a, b] = [one, other].map(({ scored }) => scored.flatMap((row) => row[statistic] as number));
  return max(range(a.length), (i) => Math.abs(a[i] - b[i]));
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
    `${name.padEnd(20)} ${seconds.toFixed(2)} s, ${secondsAfterLoading.toFixed(2)} s after loading, ` +
      `${(tokens / secondsAfterLoading).toFixed(0)} tokens/s, ${gigabytes.toFixed(2)} GB`,
  );
  return measured;
}

const runProduct = async (): Promise<Measurement> =>
  report('hallumetry', await measureProduct(rows, [...flags, '--device', options.device], { npx: options.npx }));

const runBaseline = async (batch: string): Promise<Measurement> =>
  report(`PyTorch, batch ${batch}`, await measureBaseline(rows, options.python, [...flags, '--batch', batch]));

async function fastestBatch(batches: string[]): Promise<string> {
  if (batches.length === 1) return batches[0];
  const seconds: number[] = [];
  for (const batch of batches) seconds.push((await runBaseline(batch)).secondsAfterLoading);
  return batches[minIndex(seconds)];
}

function summarize(values: number[]): string {
  return `${median(values)!.toFixed(2)} (${min(values)!.toFixed(2)} to ${max(values)!.toFixed(2)})`;
}

// A machine's speed drifts, so each run of the baseline is set against the runs of hallumetry just before and after it.
const batch = options.baseline && (await fastestBatch(options.batch.split(',')));
const ours = [await runProduct()];
const theirs: Measurement[] = [];
for (let round = 0; batch && round < options.repeats; round++) {
  theirs.push(await runBaseline(batch));
  ours.push(await runProduct());
}
while (ours.length < options.repeats) ours.push(await runProduct());

const share = operations / median(ours, ({ secondsAfterLoading }) => secondsAfterLoading)! / ceiling;
console.log(`Share of the CPU's MatMul ceiling, after loading: ${(100 * share).toFixed(0)}%`);

if (batch) {
  const ratios = (key: 'seconds' | 'secondsAfterLoading'): number[] =>
    theirs.map((baseline, i) => baseline[key] / ((ours[i][key] + ours[i + 1][key]) / 2));
  console.log(`Median ratio for the whole command: ${summarize(ratios('seconds'))}`);
  console.log(`Median ratio after loading: ${summarize(ratios('secondsAfterLoading'))}`);
  const differences = ['hs', 'me', 'as', 'nll'].map(
    (statistic) => `${statistic} ${largestDifference(ours[0], theirs[0], statistic)?.toExponential(1)}`,
  );
  console.log(`Largest differences: ${differences.join(', ')}`);
}

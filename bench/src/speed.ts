import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { timeProduct } from '@hallumetry/internals';
import { Command } from 'commander';
import { least, max, range } from 'd3-array';
import { HARDWARE, SMALL_MODEL, measureBaseline, measureProduct, parseRows, type Measurement } from './measure.js';
import { workload } from './workload.js';

interface Options {
  pairs: string;
  rows?: number;
  model: string;
  device: string;
  normalize: boolean;
  baseline: boolean;
  batch: string;
  repeats: number;
  python: string;
}

const options = new Command('nx run bench:speed')
  .description('Runs hallumetry and the PyTorch baseline, one after the other, on the same pairs.')
  .option('--pairs <file>', 'JSON Lines', 'bench/pairs.jsonl')
  .option('--rows <count>', 'use only the first rows', Number)
  .option('--model <id or folder>', 'the checkpoint', SMALL_MODEL)
  .option('--device <name>', "hallumetry's device; the baseline uses the CPU", 'cpu')
  .option('--no-normalize', 'score no perturbations')
  .option('--no-baseline', 'run hallumetry alone')
  .option('--batch <sizes>', "the baseline's batch sizes; its fastest counts", '16,32,64')
  .option('--repeats <count>', 'runs of hallumetry; the middle one counts', Number, 3)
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

const ours: Measurement[] = [];
while (ours.length < options.repeats) {
  ours.push(report('hallumetry', await measureProduct(rows, [...flags, '--device', options.device])));
}
const product = ours.sort((a, b) => a.seconds - b.seconds)[ours.length >> 1];
const share = operations / product.secondsAfterLoading / ceiling;
console.log(`Share of the CPU's MatMul ceiling, after loading: ${(100 * share).toFixed(0)}%`);

if (options.baseline) {
  const theirs: Measurement[] = [];
  for (const batch of options.batch.split(',')) {
    const measured = await measureBaseline(rows, options.python, [...flags, '--batch', batch]);
    theirs.push(report(`PyTorch, batch ${batch}`, measured));
  }
  const baseline = least(theirs, ({ seconds }) => seconds)!;
  const ratio = (key: 'seconds' | 'secondsAfterLoading'): string => (baseline[key] / product[key]).toFixed(2);
  console.log(`Ratio: ${ratio('seconds')} for the whole command, ${ratio('secondsAfterLoading')} after loading`);
  const differences = ['hs', 'me', 'as', 'nll'].map(
    (statistic) => `${statistic} ${largestDifference(product, baseline, statistic)?.toExponential(1)}`,
  );
  console.log(`Largest differences: ${differences.join(', ')}`);
}

import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { range } from 'd3-array';
import { HARDWARE, SMALL_MODEL, measureProduct, parseRows, type Measurement, type Row } from './measure.js';
import { workload } from './workload.js';

const options = new Command('nx run bench:scale')
  .description('Measures time and memory for ten times the rows, and for one long pair.')
  .option('--model <id or folder>', 'the checkpoint', SMALL_MODEL)
  .option('--rows <count>', 'in the smaller file', Number, 60)
  .option('--tokens <count>', 'in the long pair; 0 leaves it out', Number, 4000)
  .parse()
  .opts<{ model: string; rows: number; tokens: number }>();

const samples = parseRows(readFileSync('bench/pairs.jsonl', 'utf8'));

/** Each prompt begins with its own number, so that more rows bring no more sharing. */
function numberedRows(count: number): Row[] {
  return range(count).map((i) => {
    const { prompt, response } = samples[i % samples.length];
    return { prompt: `${String(i).padStart(6, '0')}. ${prompt}`, response };
  });
}

async function longPair(): Promise<Row> {
  const words = samples.flatMap(({ response }) => response.split(' '));
  const ofWords = (count: number): Row => ({
    prompt: 'Go on.',
    response: range(count)
      .map((i) => words[i % words.length])
      .join(' '),
  });
  let count = 0;
  for (let tokens = 0; tokens < options.tokens;) {
    count += Math.ceil((options.tokens - tokens) / 2);
    ({ tokens } = await workload([ofWords(count)], options.model, false));
  }
  return ofWords(count);
}

async function report(rows: Row[], normalize: boolean): Promise<Measurement> {
  const { tokens } = await workload(rows, options.model, normalize);
  const flags = ['--model', options.model, '--device', 'cpu', ...(normalize ? ['--normalize'] : [])];
  const measured = await measureProduct(rows, flags);
  console.log(
    `${rows.length} rows, ${tokens} tokens: ${measured.seconds.toFixed(1)} s, ${measured.gigabytes.toFixed(2)} GB`,
  );
  return measured;
}

console.log(`${HARDWARE}; ${options.model}`);
const few = await report(numberedRows(options.rows), true);
const many = await report(numberedRows(10 * options.rows), true);
const ratio = (key: 'seconds' | 'gigabytes'): string => (many[key] / few[key]).toFixed(2);
console.log(`Ten times the rows: ${ratio('seconds')} times the time, ${ratio('gigabytes')} times the memory`);
if (options.tokens > 0) await report([await longPair()], false);

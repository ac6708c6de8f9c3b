import { count, UsageError } from '@hallumetry/formats';
import { writeFile, writeJsonLines } from '@hallumetry/tables';
import type { Command } from 'commander';
import { tell } from '../terminal/messages.js';
import { examples } from './flags.js';

export function addDataset(program: Command): void {
  program
    .command('dataset')
    .description("export the paper's pairs, as this project rebuilds them")
    .option('--questions <count>', 'for each of the three domains (default: 75)', Number)
    .option('--out <file>', 'write .jsonl, .csv, .tsv or .parquet, not standard output')
    .addHelpText(
      'after',
      examples('hallumetry dataset --out pairs.parquet', 'hallumetry dataset --questions 2 | hallumetry score -'),
    )
    .action(exportDataset);
}

async function exportDataset(flags: { questions?: number; out?: string }): Promise<void> {
  const dataset = await import('@hallumetry/dataset');
  const { questions = dataset.DEFAULT_QUESTIONS, out } = flags;
  if (!Number.isInteger(questions) || questions < 1 || questions > dataset.MAX_QUESTIONS) {
    throw new UsageError(`--questions is a whole number from 1 to ${dataset.MAX_QUESTIONS}.`);
  }
  const rows = dataset.examples(questions).map((example) => ({ ...example, hallucinated: example.level > 0 }));
  if (!out) return writeJsonLines(rows, process.stdout);
  await writeFile(rows, out);
  tell(`Wrote ${count(rows.length, 'pair')} to ${out}.`);
}

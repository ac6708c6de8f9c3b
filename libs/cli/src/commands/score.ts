import { existsSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { displayName } from '../reading/text.js';
import { scoreRows } from '../score-rows.js';
import { count, tell } from '../terminal/messages.js';
import { progressDisplay } from '../terminal/progress.js';
import type { ScoredRow, ScoreOptions } from '../types.js';
import { writeJsonLines } from '../writing/json-lines.js';
import { writeFile } from '../writing/write-file.js';
import { addModelFlags, addPerturbationFlags, addReadFlags, examples, parseStatistics } from './flags.js';

interface Flags extends ScoreOptions {
  detector?: string;
  out?: string;
}

export function addScore(program: Command, signal: AbortSignal): void {
  const command = program
    .command('score')
    .description('score each prompt and response in a file')
    .argument('<file>', 'CSV, TSV, JSON Lines, JSON or Parquet; - for standard input')
    .option('--out <file>', 'write .jsonl, .csv, .tsv or .parquet, not standard output')
    .option('--statistics <list>', 'some of hs,me,as,nll (default: all)', parseStatistics)
    .option('--detector <file>', 'add risk and flag, by a detector from calibrate')
    .option('--normalize', 'add z-scores among responses with other answers');
  addPerturbationFlags(command);
  addModelFlags(command);
  addReadFlags(command)
    .option('--prompt-field <name>', 'text or chat turns (default: prompt, else messages)')
    .option('--response-field <name>', "(default: response, else the assistant's last turn)")
    .option('--context-field <name>', 'text to put before the prompt')
    .option('--answer-field <name>', 'the answer to perturb (default: answer, else the last number)')
    .addHelpText(
      'after',
      examples(
        'hallumetry score answers.jsonl --normalize > scores.jsonl',
        'hallumetry score answers.csv --prompt-field question --out scores.csv',
        'hallumetry score chats.parquet --layers 4,10-12 --statistics hs,nll',
        'hallumetry score new.csv --detector detector.json --out flags.csv',
      ),
    )
    .action((file: string, flags: Flags) => score(file, { ...flags, signal }));
}

async function score(file: string, { out, ...options }: Flags): Promise<void> {
  const progress = progressDisplay();
  const isTable = !out && process.stdout.isTTY;
  const tally = { rows: 0, failed: 0, warned: 0, flagged: 0 };
  let firstError: string | undefined;

  async function* rows(): AsyncGenerator<ScoredRow> {
    for await (const row of scoreRows(file, { ...options, onProgress: progress.update })) {
      if (tally.rows++ === 0) collectGarbageEarly();
      if (row.error) tally.failed++;
      if (row.warning) tally.warned++;
      if (options.detector && row.flag) tally.flagged++;
      firstError ??= row.error;
      if (isTable) progress.end();
      yield row;
    }
    if (out && tally.failed === tally.rows && existsSync(out)) {
      throw new Error(
        `No row was scored, so ${out} is left as it was. ${firstError ?? `${displayName(file)} has no rows.`}`,
      );
    }
  }

  try {
    if (out) await writeFile(rows(), out, file);
    else if (isTable) await (await import('../terminal/score-table.js')).printScoreTable(rows(), options);
    else await writeJsonLines(rows(), process.stdout);
  } finally {
    progress.end();
  }

  const { failed, warned, flagged } = tally;
  const parts = [
    tally.rows > 0 ? `Scored ${count(tally.rows - failed, 'row')}` : `${displayName(file)} has no rows`,
    options.detector && `${flagged} flagged`,
    warned > 0 && `${warned} with a warning`,
    failed > 0 && `${failed} failed`,
  ];
  tell(`${parts.filter(Boolean).join(', ')}.${out ? ` Wrote ${out}.` : ''}`);
  if (firstError && !isTable) tell(failed > 1 ? `The first error: ${firstError}` : firstError);
  if (failed > 0) process.exitCode = 1;
}

/**
 * V8 lets finished windows pile up to several times the live heap, so a long file would take more memory than a short one.
 * This waits for the first row, since a changed flag makes Node compile its own modules anew in each worker that starts.
 */
function collectGarbageEarly(): void {
  setFlagsFromString('--heap-growing-percent=20');
}

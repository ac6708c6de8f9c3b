import { setFlagsFromString } from 'node:v8';
import { score as scoreRows, type ScoredRow, type ScoreOptions } from '@hallumetry/api';
import { spreadLayers } from '@hallumetry/api/parts';
import { count } from '@hallumetry/formats';
import { DEFAULT_MEASURES, STATISTIC_NAMES } from '@hallumetry/measures';
import { displayName, writeFile, writeJsonLines } from '@hallumetry/tables';
import type { Command } from 'commander';
import { tell } from '../terminal/messages.js';
import { progressDisplay } from '../terminal/progress.js';
import { addFieldFlags, addPerturbationFlags, addScoringFlags, asOptions, examples, statisticsFlag } from './flags.js';
import { emptyTally, tallied } from './tally.js';

interface Flags extends ScoreOptions {
  detector?: string;
  out?: string;
}

export function addScore(program: Command, signal: AbortSignal): void {
  const command = program
    .command('score')
    .description('score each prompt and response in a file')
    .argument('<file>', 'CSV, TSV, JSON Lines, JSON, Parquet, .xlsx or .gz; - for standard input')
    .option('--out <file>', 'write .jsonl, .csv, .tsv or .parquet, not standard output')
    .addOption(statisticsFlag(`(default: ${DEFAULT_MEASURES})`, STATISTIC_NAMES))
    .option('--detector <file>', 'add risk and flag, by a detector from calibrate')
    .option('--normalize', 'add z-scores among responses with other answers');
  addPerturbationFlags(command);
  addScoringFlags(command);
  addFieldFlags(command)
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
    .action((file: string, flags: Flags) => score(file, asOptions(flags, signal)));
}

async function score(file: string, { out, ...options }: Flags): Promise<void> {
  const progress = progressDisplay();
  const isTable = !out && process.stdout.isTTY;
  const tally = emptyTally();

  async function* rows(): AsyncGenerator<ScoredRow> {
    for await (const row of tallied(scoreRows(file, { ...options, onProgress: progress.update }), tally, {
      file,
      out,
    })) {
      if (tally.rows === 1) collectGarbageEarly();
      if (isTable) progress.end();
      yield row;
    }
  }

  try {
    if (out) await writeFile(rows(), out, { input: file, flatten: spreadLayers });
    else if (isTable) await (await import('../terminal/score-table.js')).printScoreTable(rows(), options);
    else await writeJsonLines(rows(), process.stdout);
  } finally {
    progress.end();
  }

  const { failed, warned, flagged, firstError } = tally;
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

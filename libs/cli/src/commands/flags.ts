import { DEFAULT_MODEL, DEVICES, SPANS, STATISTICS } from '@hallumetry/scoring';
import { type Command, Option } from 'commander';
import { parseLayers } from '../layers.js';
import { FORMATS } from '../reading/read-entries.js';
import type { Statistic } from '../types.js';
import { UsageError } from '../usage-error.js';

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option('--model <id|folder>', `a Hugging Face id or a folder (default: ${DEFAULT_MODEL})`)
    .addOption(
      new Option('--device <name>', 'where the model runs; auto takes a GPU if there is one').choices([
        'auto',
        ...DEVICES,
      ]),
    )
    .addOption(
      new Option('--span <tokens>', 'the tokens that HS, ME and AS are taken over; all by default').choices(SPANS),
    )
    .option('--layers <list>', 'decoder blocks from 0, as in 4,10-12 (default: all)', parseLayers)
    .option('--no-cache', 'neither reuse nor keep finished work');
}

export function addPerturbationFlags(command: Command): Command {
  return command
    .option('--offsets <list>', 'what is added to a numeric answer (default: -5,-2,-1,1,2,5)', (text) =>
      text.split(',').map(Number),
    )
    .option('--every-occurrence', 'change the answer wherever it stands, not only where it last does');
}

export function addReadFlags(command: Command): Command {
  return command
    .optionsGroup('Input:')
    .addOption(new Option('--format <name>', "the input's format, if its extension does not say").choices(FORMATS))
    .option('--encoding <name>', 'the encoding of a text file (default: utf-8)');
}

export function parseStatistics(text: string): Statistic[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  const unknown = names.find((name) => !STATISTICS.includes(name as Statistic));
  if (unknown !== undefined)
    throw new UsageError(`"${unknown}" is not a statistic. Choose among ${STATISTICS.join(', ')}.`);
  return STATISTICS.filter((name) => names.includes(name));
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

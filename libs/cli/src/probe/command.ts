import { DEFAULT_MODEL, DEVICES } from '@hallumetry/scoring';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { CATEGORIES, SOURCES } from '@hallumetry/tool-calls';
import { addReadFlags, examples } from '../commands/flags.js';
import { parseLayers } from '../layers.js';
import type { ApplyFlags } from './apply.js';
import type { TrainFlags } from './train.js';

export function addProbe(program: Command, signal: AbortSignal): void {
  const probe = program
    .command('probe')
    .description('detect wrong tool calls with a probe on hidden states')
    .addHelpText(
      'afterAll',
      examples(
        'hallumetry probe --items 200',
        'hallumetry probe --sources generated --save probe.json',
        'hallumetry probe apply calls.jsonl --probe probe.json --out flags.csv',
      ),
    );

  const train = probe
    .command('train', { isDefault: true })
    .description("train and test a probe on BFCL's questions; the default")
    .option('--bfcl <folder>', "BFCL's data folder (default: download the files)")
    .addOption(listOption('--categories <list>', CATEGORIES, ['simple_python']))
    .option('--items <count>', 'a seeded sample of this many questions (default: all)', parseCount)
    .addOption(listOption('--sources <list>', SOURCES, SOURCES))
    .option('--max-tokens <count>', 'the longest response to generate', parseCount, 256)
    .option('--out <file>', 'write the results and predictions as JSON')
    .option('--calls <file>', 'write the judged calls as JSON Lines')
    .option('--save <file>', 'write the probe as JSON; needs a single source');
  addModelFlags(train, DEFAULT_MODEL)
    .option('--layers <list>', 'the decoder blocks to choose among, as in 4,10-12 (default: all)', parseLayers)
    .action(async (flags: TrainFlags) => (await import('./train.js')).train(flags, signal));

  const apply = probe
    .command('apply')
    .description('add risk and flag to your own tool calls')
    .argument('<file>', 'rows with tools, prompt and response; - for standard input')
    .requiredOption('--probe <file>', 'a probe from --save')
    .option('--out <file>', 'write .jsonl, .csv, .tsv or .parquet, not standard output');
  addReadFlags(addModelFlags(apply, "the probe's")).action(async (file: string, flags: ApplyFlags) =>
    (await import('./apply.js')).apply(file, flags, signal),
  );
}

function addModelFlags(command: Command, preset: string): Command {
  return command
    .optionsGroup('Model:')
    .option('--model <id|folder>', `a Hugging Face id or a folder (default: ${preset})`)
    .addOption(new Option('--device <name>', 'where the model runs').choices(['auto', ...DEVICES]))
    .option('--no-cache', 'neither reuse nor keep finished work');
}

function listOption(flags: string, choices: readonly string[], preset: readonly string[]): Option {
  return new Option(flags, `some of ${choices.join(',')}`).default(preset, preset.join(',')).argParser((text) => {
    const names = text.split(',').map((name) => name.trim().toLowerCase());
    if (!names.every((name) => choices.includes(name)))
      throw new InvalidArgumentError(`Choose among ${choices.join(', ')}.`);
    return choices.filter((choice) => names.includes(choice));
  });
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

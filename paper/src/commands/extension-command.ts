import { Command } from 'commander';
import { deviceOption, memoryOption, wholeNumber } from './run-options.js';

/** The flags of a study of our own, whose target and folder in data/ have this name. */
export function extensionCommand(name: string, questions: number): Command {
  return new Command(`nx run paper:${name}`)
    .requiredOption('--model <id or folder>', 'the checkpoint')
    .option('--questions <count>', 'for each domain', wholeNumber, questions)
    .option('--out <file>', `for the results (default: data/${name}/<name>.json)`)
    .option('--force', 'replace that file')
    .addOption(deviceOption)
    .addOption(memoryOption)
    .option('--no-cache', 'neither read nor write the resume cache');
}

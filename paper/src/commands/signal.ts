import { DEFAULT_QUESTIONS } from '@hallumetry/dataset';
import { Command } from 'commander';
import { findSignal } from '../signal.js';
import { runCommand } from './run-command.js';
import { deviceOption, memoryOption, wholeNumber } from './run-options.js';

await runCommand(
  new Command('nx run paper:signal')
    .description('Finds which heads, tokens and layers tell a slightly wrong answer from a right one.')
    .requiredOption('--model <id or folder>', 'the checkpoint')
    .option('--questions <count>', 'for each domain', wholeNumber, DEFAULT_QUESTIONS)
    .option('--out <file>', 'for the results (default: data/signal/<name>.json)')
    .option('--force', 'replace that file')
    .addOption(deviceOption)
    .addOption(memoryOption)
    .option('--no-cache', 'neither read nor write the resume cache')
    .action(findSignal),
);

import { explain as explainPair, type ExplainOptions } from '@hallumetry/api';
import type { Command } from 'commander';
import { tell } from '../terminal/messages.js';
import { progressDisplay } from '../terminal/progress.js';
import { addPerturbationFlags, addScoringFlags, asOptions, examples, statisticsFlag } from './flags.js';

export function addExplain(program: Command, signal: AbortSignal): void {
  const command = program
    .command('explain')
    .description("show one answer among its neighbours, and each token's share")
    .requiredOption('--prompt <text>', "the user's turn")
    .requiredOption('--response <text>', "the assistant's turn")
    .option('--context <text>', 'text to put before the prompt')
    .option('--json', "print every layer and each token's offsets, as JSON")
    .option('--answer <text>', 'the answer that the response gives (default: its last number)')
    .option('--perturbations <texts...>', 'other answers, or whole other responses')
    .addOption(statisticsFlag('to show besides the default ones'));
  addScoringFlags(addPerturbationFlags(command))
    .addHelpText(
      'after',
      examples(
        'hallumetry explain --prompt "What is 7 x 8?" --response "7 x 8 is 54."',
        'hallumetry explain --prompt "Capital of France?" --response "It is Lyon." \\',
        '  --answer Lyon --perturbations Paris Nice Lille --layers 12',
      ),
    )
    .action((flags) => explain(asOptions(flags, signal)));
}

async function explain({ json, ...options }: ExplainOptions & { json?: boolean }): Promise<void> {
  const progress = progressDisplay();
  const explanation = await explainPair({ ...options, onProgress: progress.update }).finally(progress.end);
  const { describe } = await import('../terminal/explanation.js');
  console.log(json ? JSON.stringify(explanation) : describe(explanation, options.response));
  if (explanation.warning) tell(`Warning: ${explanation.warning}`);
}

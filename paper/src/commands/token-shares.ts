import { type Example, examples } from '@hallumetry/dataset';
import { openScorer } from '@hallumetry/scoring';
import { runName, SHARES_FILE, SHARES_FORMAT } from '@hallumetry/study';
import { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { runCommand } from './run-command.js';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

await runCommand(
  new Command('nx run paper:token-shares')
    .description("Stores each token's share of the first question's scores, so that notebook 2 needs no model.")
    .action(async () => {
      const [correct, wrong] = examples(1); // level 0, then incorrectness level 1
      const scorer = await openScorer({ model: MODEL, device: 'cpu' });
      try {
        const sharesOf = async ({ prompt, response }: Example): Promise<object> => {
          const { pieces, hs, as, nll } = await scorer.tokenShares({ prompt, response });
          return { prompt, response, pieces, hs, as, nll };
        };
        const stored = {
          format: SHARES_FORMAT,
          model: runName(MODEL),
          correct: await sharesOf(correct),
          wrong: await sharesOf(wrong),
        };
        const text = JSON.stringify(stored, (_, value) =>
          typeof value === 'number' ? Number(value.toFixed(6)) : value,
        );
        await writeFileAtomic(SHARES_FILE, `${text}\n`);
      } finally {
        await scorer.close();
      }
    }),
);

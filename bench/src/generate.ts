import { isDeepStrictEqual } from 'node:util';
import { openScorer } from '@hallumetry/scoring';
import { range, sum } from 'd3-array';
import { comparison, HARDWARE, summarize } from './measure.js';
import { timed, warmBaseline } from './warm-baseline.js';

const options = comparison(
  'generate',
  "Times greedy generation, in turns with transformers' generate. Both are loaded first.",
)
  .option('--tokens <count>', 'the longest answer', Number, 32)
  .option('--repeats <count>', 'rounds to time', Number, 3)
  .parse()
  .opts<{ model: string; device: string; python: string; tokens: number; repeats: number }>();

const SUBJECTS = ['a rainbow forms', 'bread rises', 'a compass works', 'the tides come about'];
const ASKINGS = ['Explain how', 'Tell a child how', 'Describe, step by step, how', 'In one paragraph, say how'];
const prompts = ASKINGS.flatMap((asking) => SUBJECTS.map((subject) => `${asking} ${subject}.`));

const scorer = await openScorer({ model: options.model, device: options.device, cache: false, generates: true });
const baseline = warmBaseline('generate', options);
async function generate(maxTokens: number): Promise<number[][]> {
  const answers = await scorer.generate(
    prompts.map((prompt) => ({ prompt })),
    { maxTokens },
  );
  return answers.map((answer) => ('ids' in answer ? answer.ids : []));
}

const first = await timed(() => generate(2));
await baseline.ask({ prompts, maxTokens: 2 });
console.log(
  `${HARDWARE}; ${options.model} on ${options.device}; the first call, which loads the weights, took ${first.seconds.toFixed(1)} s`,
);

const ratios: number[] = [];
for (const round of range(options.repeats)) {
  const ours = await timed(() => generate(options.tokens));
  const theirs = await baseline.ask<number[][]>({ prompts, maxTokens: options.tokens });
  const same = ours.result.filter((ids, i) => isDeepStrictEqual(ids, theirs.result[i])).length;
  ratios.push(theirs.seconds / ours.seconds);
  console.log(
    `Round ${round + 1}, ${sum(ours.result, ({ length }) => length)} tokens: hallumetry ${ours.seconds.toFixed(1)} s, ` +
      `PyTorch ${theirs.seconds.toFixed(1)} s; the same tokens for ${same} of ${prompts.length} prompts`,
  );
}
console.log(`Median ratio: ${summarize(ratios)}`);
baseline.close();
await scorer.close();

import { check, type CheckOptions } from '@hallumetry/api';
import { loadDetector } from '@hallumetry/detector';
import { shippedDetector } from '@hallumetry/detector/shipped';
import { countFlag, experiment, type Handed } from '@hallumetry/experiment';
import { UsageError } from '@hallumetry/messages';
import { setupSchema } from '@hallumetry/setup';
import { group } from 'd3-array';
import * as z from 'zod';
import { evaluationTables, type JudgedRow, judgedRowSchema } from './evaluation.js';
import { isWrong, type LabelledAnswer, type Part } from './labelled.js';
import { longContext } from './long-context.js';
import { evouna, gsm8k, halueval, haluevalLong } from './public-sets.js';
import { type Amount, amountFlags, ragtruth, RAGTRUTH_TASKS } from './ragtruth.js';

const HALVES = ['first', 'second'] as const;

interface Flags extends Partial<Record<'ragtruth' | 'halueval' | 'gsm8k' | 'evouna', string>>, Amount {
  half: (typeof HALVES)[number];
  rows: number;
  long?: boolean;
  likelihood?: boolean;
  model?: string;
  detector?: string;
}

/** It holds none of the sets' text: a source and an answer are numbers. */
const result = z.object({
  /** `detector` is the digest of the rule that gave the risks. */
  scoredWith: setupSchema
    .pick({ model: true, revision: true, digests: true, precision: true })
    .extend({ detector: z.string() }),
  half: z.enum(HALVES),
  rows: z.array(judgedRowSchema),
});
type CheckerResult = z.infer<typeof result>;

async function answersOf(flags: Flags): Promise<LabelledAnswer[]> {
  const part: Part = flags.half === 'first' ? 'development' : 'set aside';
  const each = Math.ceil(flags.rows / 2);
  return [
    ...(flags.ragtruth ? await ragtruth(flags.ragtruth, part, flags) : []),
    ...(flags.halueval ? await halueval(flags.halueval, part, flags.rows) : []),
    ...(flags.halueval && flags.long ? await haluevalLong(flags.halueval, part) : []),
    ...(flags.long ? longContext() : []),
    ...(flags.gsm8k ? await gsm8k(flags.gsm8k, part, flags.rows) : []),
    ...(flags.evouna ? await evouna(flags.evouna, part, each, each) : []),
  ];
}

function refuseLearned(answers: LabelledAnswer[], { detector, model }: Flags): void {
  const learned = loadDetector(detector ?? shippedDetector(model)).grounding?.learnedFrom ?? {};
  const seen = answers.find(({ set, source }) =>
    learned[RAGTRUTH_TASKS.includes(set) ? 'RAGTruth' : set]?.includes(source),
  );
  if (seen)
    throw new UsageError(`The detector learned from source ${seen.source} of ${seen.set}. Use the second half.`);
}

/** Runs `check` on the sets as a user would. */
async function run(flags: Flags, { apiOptions }: Handed): Promise<CheckerResult> {
  const answers = await answersOf(flags);
  if (answers.length === 0) throw new UsageError('Name a set, such as --ragtruth FOLDER.');
  refuseLearned(answers, flags);

  const rows: JudgedRow[] = [];
  let scoredWith: unknown;
  // The likelihood takes the model's whole depth, which a row with a context needs for nothing else.
  for (const [hasNll, some] of group(answers, ({ context }) => flags.likelihood || !context)) {
    const options: CheckOptions = { ...apiOptions, detector: flags.detector, statistics: hasNll ? ['nll'] : undefined };
    const texts = some.map(({ prompt, context = [], response }, at) => ({ at, prompt, context, response }));
    for await (const { at, nll, risk, flag, sentences, error, warning, scored_with } of check(texts, options)) {
      const { set, source, answer, wrong, response, errors } = some[at];
      if (risk === null || flag === null) throw new Error(`A row of ${set} was not judged. ${error ?? warning}`);
      const bySentence = errors && {
        sentences: sentences?.map((each) => ({
          wrong: isWrong(some[at], each),
          characters: each.text.length,
          risk: each.risk,
        })),
      };
      rows.push({
        set,
        source,
        answer,
        wrong,
        characters: response.length,
        nll: nll ?? undefined,
        risk,
        flag,
        ...bySentence,
      });
      scoredWith = scored_with;
    }
  }
  return result.parse({ scoredWith, half: flags.half, rows });
}

export default experiment({
  name: 'check',
  target: 'checker:evaluate',
  description: 'Tests hallumetry check on public sets of labelled answers.',
  flags: {
    ragtruth: { takes: '<folder>', help: "with RAGTruth's three files" },
    ...amountFlags,
    halueval: { takes: '<file>', help: "HaluEval's qa_one-turn_data.json" },
    gsm8k: { takes: '<file>', help: "GSM8K's example_model_solutions.jsonl" },
    evouna: { takes: '<file>', help: "EVOUNA's TQ.json" },
    rows: countFlag('from each of those three files', 200, 20),
    long: { help: "also contexts of 4,000 tokens: a generated one, and one of HaluEval's passages" },
    half: {
      takes: '<which>',
      help: 'of each set: design on the first, and report the second',
      choices: HALVES,
      required: true,
    },
    likelihood: { help: 'compute nll for rows with a context too, which is slower' },
    model: { takes: '<id or folder>', help: 'the checkpoint (default: as for check)' },
    detector: { takes: '<file>', help: 'in place of the one that ships for the model' },
  },
  format: 1,
  result,
  run,
  table: ({ rows }) => evaluationTables(rows),
});

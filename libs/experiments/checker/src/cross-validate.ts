import { experiment, type Handed, type Provenance, provenance } from '@hallumetry/experiment';
import { average, evaluate, sigmoid } from '@hallumetry/statistics';
import { groups, max } from 'd3-array';
import * as z from 'zod';
import { seenAnswers, type Teaching } from './context-answers.js';
import { judgedRowSchema } from './evaluation.js';
import { rounded } from './fit.js';
import { LESSONS } from './fit-grounding.js';
import { intervalText, markdownTable } from './markdown.js';
import { observeSentences } from './observe-sentences.js';
import { amountFlags } from './ragtruth.js';
import { SHIPPED, variantLogits } from './variants.js';

/** `variants` has the answer's risk under each, out of fold and not yet on the scale of `check`'s. */
const row = judgedRowSchema
  .pick({ set: true, source: true, answer: true, wrong: true, characters: true })
  .extend({ variants: z.record(z.string(), z.number()) });
type Row = z.infer<typeof row>;

async function run(teaching: Omit<Teaching, 'share'>, { withModel }: Handed): Promise<Provenance & { rows: Row[] }> {
  const { answers, layers } = await seenAnswers(withModel, teaching);
  const logits = variantLogits(answers, await observeSentences(withModel, answers, layers));
  const real = answers.filter(({ set }) => set !== LESSONS);
  const rows = real.map(({ set, source, answer, wrong, response, sentences }, at) => {
    const riskOf = (own: number[]): number =>
      max(own, (logit, place) => (sentences[place].claims ? sigmoid(logit) : 0))!;
    const variants = Object.fromEntries(Object.entries(logits).map(([name, all]) => [name, rounded(riskOf(all[at]))]));
    return { set, source, answer, wrong, characters: response.length, variants };
  });
  return { ...(await withModel({}, async (model) => model.provenance)), rows };
}

function variantTable(rows: Row[]): string {
  const tasks = groups(rows, ({ set }) => set);
  const names = Object.keys(rows[0].variants);
  const results = tasks.map(([, own]) =>
    evaluate<string, string>({
      labels: own.map(({ wrong }) => wrong),
      groups: own.map(({ source }) => String(source)),
      candidates: {
        ...Object.fromEntries(names.map((name) => [name, { fitted: own.map(({ variants }) => variants[name]) }])),
        Length: { column: own.map(({ characters }) => characters) },
      },
      baselines: [SHIPPED],
    }),
  );
  const lines = [...names, 'Length'].map((name) => {
    const each = results.map((result) => result[name]);
    const lead = name === SHIPPED ? '' : intervalText(average(each.map(({ over }) => over[SHIPPED])));
    return [name, ...each.map(({ value }) => value.toFixed(2)), intervalText(average(each)), lead];
  });
  const titles = tasks.map(([task]) => task[0].toUpperCase() + task.slice(1));
  return markdownTable([['Probe', ...titles, 'Mean', 'Against the first'], ...lines]);
}

export default experiment({
  name: 'check-folds',
  target: 'checker:cross-validate',
  description: "Cross-validates check's probe for words, and variants of it, on the RAGTruth that it learns from.",
  flags: { ragtruth: { takes: '<folder>', help: "with RAGTruth's three files", required: true }, ...amountFlags },
  format: 1,
  result: z.object({ ...provenance, rows: z.array(row) }),
  run,
  table: ({ rows }) => variantTable(rows),
});

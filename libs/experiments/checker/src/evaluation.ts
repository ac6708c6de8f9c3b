// How well a detector does on labelled rows, beside what needs no training.
import { amongLikeLength } from '@hallumetry/detector';
import { average, evaluate, type Evaluated } from '@hallumetry/statistics';
import { groups } from 'd3-array';
import * as z from 'zod';
import { intervalText, markdownTable } from './markdown.js';
import { RAGTRUTH_TASKS } from './ragtruth.js';

const judgedText = z.object({ wrong: z.boolean(), characters: z.int(), risk: z.number() });

export const judgedRowSchema = judgedText.extend({
  set: z.string(),
  /** Rows with the same one are resampled together. */
  source: z.int(),
  answer: z.int(),
  nll: z.number().optional(),
  flag: z.boolean(),
  /** Where the set says which are wrong. */
  sentences: z.array(judgedText).optional(),
});
export type JudgedRow = z.infer<typeof judgedRowSchema>;

type Judged = z.infer<typeof judgedText> & Pick<JudgedRow, 'source' | 'nll'>;
type Aurocs = Record<'risk' | 'characters', Evaluated<'characters'>> & { nll?: Evaluated };

const designOf = (rows: Judged[]): { labels: boolean[]; groups: string[]; characters: number[] } => ({
  labels: rows.map(({ wrong }) => wrong),
  groups: rows.map(({ source }) => String(source)),
  characters: rows.map(({ characters }) => characters),
});

/** Higher stands for wrong in each score, and none is flipped. */
function aurocsOf(rows: Judged[]): Aurocs {
  const scores = (['risk', 'characters', 'nll'] as const).filter((score) => rows[0][score] !== undefined);
  const candidates = Object.fromEntries(scores.map((score) => [score, { column: rows.map((row) => row[score]!) }]));
  return evaluate({ ...designOf(rows), candidates, baselines: ['characters'] }) as Aurocs;
}

function likeLength(rows: Judged[]): string {
  const found = amongLikeLength({ scores: rows.map(({ risk }) => risk) }, designOf(rows));
  return found ? intervalText({ ...found, value: found.auroc }) : 'too few';
}

const titleOf = (set: string): string =>
  RAGTRUTH_TASKS.includes(set) ? `RAGTruth, ${set}` : set[0].toUpperCase() + set.slice(1);

function aurocTable(unit: string, sets: [string, Judged[]][]): string {
  const results = sets.map(([set, rows]) => ({ set, rows, ...aurocsOf(rows) }));
  const lines = results.map(({ set, rows, risk, characters, nll }) => [
    titleOf(set),
    String(rows.length),
    ...[risk, characters, risk.over.characters].map(intervalText),
    likeLength(rows),
    nll ? intervalText(nll) : '',
  ]);
  const tasks = results.filter(({ set }) => RAGTRUTH_TASKS.includes(set));
  if (tasks.length > 1) {
    const parts = [tasks.map(({ risk }) => risk), tasks.map(({ characters }) => characters)];
    const means = [...parts, tasks.map(({ risk }) => risk.over.characters)].map((each) => intervalText(average(each)));
    lines.splice(tasks.length, 0, ['RAGTruth, mean', '', ...means, '', '']);
  }
  const table = [[`AUROC by ${unit}`, 'Rows', '`check`', 'Length', 'Lead', 'At like length', '`nll`'], ...lines];
  return markdownTable(results.some(({ nll }) => nll) ? table : table.map((cells) => cells.slice(0, -1)));
}

function flagCells(rows: JudgedRow[]): string[] {
  const classes = [false, true].map((wrong) => rows.filter((row) => row.wrong === wrong));
  const flagged = classes.map((among) => among.filter(({ flag }) => flag).length);
  const [ofRight, ofWrong] = flagged.map((number, at) => number / classes[at].length);
  return [
    ...[ofRight, ofWrong].map((share, at) => `${share.toFixed(2)} (${flagged[at]} of ${classes[at].length})`),
    ((1 - ofRight + ofWrong) / 2).toFixed(2),
  ];
}

/** Markdown tables: AUROCs with their intervals, by answer and by sentence, and how often the flag is raised. */
export function evaluationTables(rows: JudgedRow[]): string {
  const sets = groups(rows, ({ set }) => set);
  const bySentence = sets
    .map(([set, own]): [string, Judged[]] => [
      set,
      own.flatMap(({ source, sentences = [] }) => sentences.map((sentence) => ({ ...sentence, source }))),
    ])
    .filter(([, sentences]) => sentences.length > 0);
  const flags = sets.map(([set, own]) => [titleOf(set), ...flagCells(own)]);
  const pooled = rows.filter(({ set }) => RAGTRUTH_TASKS.includes(set));
  if (pooled.length > 0)
    flags.splice(new Set(pooled.map(({ set }) => set)).size, 0, ['RAGTruth, all', ...flagCells(pooled)]);
  return [
    aurocTable('answer', sets),
    ...(bySentence.length > 0 ? [aurocTable('sentence', bySentence)] : []),
    markdownTable([['Flagged', 'Right answers', 'Wrong answers', 'Balanced accuracy'], ...flags]),
  ].join('\n');
}

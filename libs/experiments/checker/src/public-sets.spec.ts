import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from 'd3-array';
import { afterAll, expect, it } from 'vitest';
import { evouna, gsm8k, halueval, haluevalLong } from './public-sets.js';
import { ragtruth } from './ragtruth.js';

const folder = mkdtempSync(join(tmpdir(), 'public-'));
afterAll(() => rmSync(folder, { recursive: true }));
function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const lines = (count, line) =>
  range(count)
    .map((at) => JSON.stringify(line(at)))
    .join('\n');

it("keeps a file's halves apart, and refuses another set's file", async () => {
  const line = (at) => ({ knowledge: 'K', question: `Q${at}`, right_answer: 'R', hallucinated_answer: 'H' });
  const file = saved('qa.json', lines(4, line));
  const rows = await halueval(file, 'set aside', 3);
  expect(rows.map(({ prompt, response, wrong }) => [prompt, response, wrong])).toEqual([
    ['Q2', 'R', false],
    ['Q2', 'H', true],
    ['Q3', 'R', false],
  ]);
  await expect(halueval(file, 'development', 5)).rejects.toThrow('gives 4 rows, not 5');
  await expect(gsm8k(file, 'development', 2)).rejects.toThrow('does not have the fields of GSM8K');
});

it("takes EVOUNA's proper questions, with each system's verdict", async () => {
  const question = (at) => ({
    question: `Q${at}`,
    improper: at === 2,
    answer_fid: 'R',
    judge_fid: true,
    answer_gpt4: ' W',
    judge_gpt4: false,
  });
  const file = saved('TQ.json', JSON.stringify(range(4).map(question)));
  expect(await evouna(file, 'set aside', 1, 1)).toMatchObject([
    { prompt: 'Q3', response: 'R', wrong: false },
    { prompt: 'Q3', response: 'W', wrong: true },
  ]);
});

it("sets a third of RAGTruth's sources aside, and takes their wrong and right answers in turn", async () => {
  const responses = range(4).map((at) => ({ response: `A${at}`, labels: at === 2 ? [{ start: 0, end: 1 }] : [] }));
  const sources = {
    qa: { question: 'Q', passages: 'passage 1:One\n\npassage 2:Two\n\n' },
    summary: 'News',
    data2txt: { name: 'N', wifi: null },
  };
  for (const [task, source] of Object.entries(sources)) {
    saved(
      `ragtruth_${task}.jsonl`,
      lines(6, (source_id) => ({ source_id, source, responses })),
    );
  }
  const [learned, aside] = await Promise.all(
    ['development', 'set aside'].map((part) => ragtruth(folder, part, { sources: 9, answers: 3 })),
  );
  expect([learned, aside].map((rows) => [...new Set(rows.map(({ source }) => source))].sort())).toEqual([
    [1, 2, 4, 5],
    [0, 3],
  ]);
  expect(aside.slice(0, 3).map(({ wrong }) => wrong)).toEqual([true, false, false]);
  expect([0, 6, 12].map((at) => aside[at].context)).toEqual([['One', 'Two'], ['News'], ['{"name":"N","wifi":null}']]);
});

it("gives each of HaluEval's first questions all their passages, and says in which third its own stands", async () => {
  const line = (at) => ({ knowledge: `K${at}`, question: `Q${at}`, right_answer: 'R', hallucinated_answer: 'H' });
  const rows = await haluevalLong(saved('long.json', lines(100, line)), 'set aside');
  expect(rows[0].context).toEqual(range(50, 98).map((at) => `K${at}`));
  expect([31, 32, 64].map((at) => [rows[at].prompt, rows[at].set.split(', ')[1]])).toEqual([
    ['Q65', 'start'],
    ['Q66', 'middle'],
    ['Q82', 'end'],
  ]);
});

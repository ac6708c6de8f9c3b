// From training to the report, on a tiny checkpoint.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { lendModel } from '@hallumetry/cli/harness';
import { parse } from 'csv-parse/sync';
import { cross, range, sum } from 'd3-array';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { calibrate, check, explain, internals, open, score } from '../libs/api/src/index.js';
import { trainChecker } from '../libs/experiments/checker/src/train.js';
import { inCheckout, runTarget } from './targets.js';

const model = resolve('test/checkpoints/llama');
const folder = mkdtempSync(join(tmpdir(), 'check-'));
const pair = { prompt: 'What is 7 x 8?', response: 'It is 54. Né 🍎!\nSo 54' };

let detector;
const withThreshold = (threshold) => ({ ...detector, threshold, grounding: { ...detector.grounding, threshold } });
beforeAll(async () => {
  detector = await trainChecker(lendModel({ model, device: 'cpu', cache: false }), { share: 0.08 });
  writeFileSync(join(folder, 'tiny.json'), JSON.stringify(withThreshold(0)));
});
afterAll(() => rmSync(folder, { recursive: true }));

async function all(rows) {
  const found = [];
  for await (const each of rows) found.push(each);
  return found;
}
const base = { model, device: 'cpu', cache: false };
const checked = (rows, options) => all(check(rows, { ...base, detector, ...options }));
const read = (name) => readFileSync(join(folder, name), 'utf8');
const run = (...args) =>
  spawnSync(process.execPath, [resolve('bin/hallumetry.js'), ...args], { cwd: folder, encoding: 'utf8' });
const TINY = ['--model', model, '--device', 'cpu', '--detector', 'tiny.json', '--no-cache'];

it("gives the row and each sentence the risk that the detector's weights give on the exported states", async () => {
  const [row] = await checked([pair]);
  const [{ hidden }] = await all(internals([pair], { ...base, layers: [detector.layer], tensors: ['hidden'] }));
  const { tokens } = await explain({ ...base, ...pair });
  const [{ self_check }] = await all(score([pair], { ...base, statistics: ['self_check'] }));
  const riskAt = (token, weights, bias) => {
    const logit = weights.reduce((sum, weight, at) => sum + weight * hidden.data[token * weights.length + at], bias);
    return expect.closeTo(1 / (1 + Math.exp(-logit)), 4);
  };

  const { state, bias, terms } = detector.regression;
  const turnEnd = tokens.findIndex(({ inResponse, start, text }) => inResponse && start === undefined && text.trim());
  expect(row.risk).toEqual(riskAt(turnEnd, state, bias + terms[0].weight * self_check));
  expect([row.flag, row.scored_with.risk]).toEqual([row.risk > detector.threshold, 'probability']);
  expect(row.sentences).toEqual(
    [
      ['It is 54.', 0, 9],
      ['Né 🍎!', 10, 16],
      ['So 54', 17, 22],
    ].map(([text, start, end]) => {
      const last = tokens.findIndex((token) => token.end === end);
      return { text, start, end, risk: riskAt(last, detector.sentences.weights, detector.sentences.bias) };
    }),
  );
});

it('gives the same through a handle, beside other layers, and by score --detector', async () => {
  const [{ risk, sentences }] = await checked([pair]);
  await using held = await open(base);
  const same = {
    risk: expect.closeTo(risk, 4),
    sentences: sentences.map((each) => ({ ...each, risk: expect.closeTo(each.risk, 4) })),
  };
  expect(await all(held.check([pair], { detector }))).toMatchObject([same]);
  expect(await checked([pair], { layers: [2, 0, 1], statistics: ['hs'] })).toMatchObject([same]);
  expect(await all(held.score([pair], { detector }))).toMatchObject([{ risk: same.risk }]);
  await expect(all(held.check([pair]))).rejects.toThrow('No detector ships for');
});

const grounded = { context: ['Pro costs $25.', 'It has 9 seats.'], prompt: 'And Pro?', response: 'It is $25. Né 🍎!' };

it('gives a sentence with a context the risk of its riskiest word, read at its last token', async () => {
  const { layers, weights, bias, threshold } = detector.grounding;
  const read = {
    prompt: 'Passage 1: Pro costs $25.\n\nPassage 2: It has 9 seats.\n\nAnd Pro?',
    response: grounded.response,
  };
  const [{ hidden }] = await all(internals([read], { ...base, layers, tensors: ['hidden'] }));
  const { tokens } = await explain({ ...base, ...read });
  const [, length, width] = hidden.shape;
  function riskAt(end) {
    const token = tokens.findLastIndex((each) => each.end === end);
    const state = cross(
      range(layers.length),
      range(width),
      (layer, at) => hidden.data[(layer * length + token) * width + at],
    );
    return 1 / (1 + Math.exp(-bias - sum(weights, (weight, at) => weight * state[at])));
  }
  // The words are "It", "is" and "25", and then "Né".
  const expected = [[2, 5, 9], [13]].map((ends) => Math.max(...ends.map(riskAt)));

  const row = await check(grounded, { ...base, detector });
  expect(row.sentences.map(({ risk }) => risk)).toEqual(expected.map((risk) => expect.closeTo(risk, 4)));
  expect(row).toMatchObject({
    basis: 'context',
    risk: expect.closeTo(Math.max(...expected), 4),
    flag: row.risk > threshold,
  });
  expect(row).not.toHaveProperty('self_check');
  expect(await all(score([grounded], { ...base, detector }))).toMatchObject([{ risk: expect.closeTo(row.risk, 4) }]);
});

it('adds no risk for a right citation, flags one of no passage, and lets a refusal pass', async () => {
  const responses = [
    'It is $25. It has 9.',
    'It is $25 [1]. It has 9. [2]',
    'It is $25. It has 9 [3].',
    "I can't find that.",
  ];
  const rows = [...responses.map((response) => ({ ...grounded, response })), { prompt: 'Hi!', response: 'Hello!' }];
  const [plain, cited, invented] = await checked(rows, { detector: withThreshold(0.999999) });
  expect(cited.sentences.map(({ risk }) => risk)).toEqual(plain.sentences.map(({ risk }) => risk));
  expect([cited.flag, invented.flag, invented.sentences[1].risk]).toEqual([false, true, 1]);
  expect(invented.warning).toBe('The response cites [3], and the context has 2 passages.');
  expect((await checked(rows.slice(3), { detector: withThreshold(0) })).map(({ flag }) => flag)).toEqual([
    false,
    false,
  ]);
});

it('judges by knowledge where there is no context to read', async () => {
  const { context, ...bare } = grounded;
  const [unread] = await checked([grounded], { context: false });
  const [none, empty, named] = await checked([
    bare,
    { ...bare, context: [] },
    { ...bare, 'Retrieved Context': context },
  ]);
  expect([unread, empty]).toMatchObject([0, 1].map(() => ({ basis: 'knowledge', risk: expect.closeTo(none.risk, 4) })));
  expect(named.basis).toBe('context');
});

it('rejects one row that cannot be judged, and gives one back with its own fields', async () => {
  await using held = await open(base);
  expect(await held.check({ ...grounded, id: 7, basis: 'mine' }, { detector })).toMatchObject({
    id: 7,
    input_basis: 'mine',
  });
  await expect(held.check({ prompt: 'Q', response: ' ' }, { detector })).rejects.toThrow('empty response');
});

it('resets the threshold of the basis that the rows have, and keeps their context field', async () => {
  const rows = range(10).map((at) => ({ ...pair, notes: `Note ${at}.` }));
  const judged = await checked(rows, { contextField: 'notes' });
  const reset = await calibrate(judged, { reset: withThreshold(0) });
  expect(reset.threshold).toBe(0);
  expect(reset.grounding.threshold).toBeGreaterThan(Math.max(...judged.map(({ risk }) => risk)));
  expect(reset.evaluation.warnings).toContain(
    'Answers with no context keep their threshold, since the rows have 0 right ones.',
  );
  expect((await checked([rows[0]], { detector: reset }))[0].risk).toBeCloseTo(judged[0].risk, 4);
  expect((await checked([pair], { detector: reset }))[0].warning).toContain('"notes", is empty');
});

it("gives a released checker's detector the risks that it gave", async () => {
  const fixtures = resolve('libs/api/fixtures/format-3');
  const before = JSON.parse(readFileSync(join(fixtures, 'checked.json'), 'utf8'));
  const rows = before.map(({ context, prompt, response }) => ({ context, prompt, response }));
  const close = ({ risk, ...rest }) => ({ ...rest, risk: expect.closeTo(risk, 4) });
  expect(await checked(rows, { detector: join(fixtures, 'checker.json') })).toMatchObject(
    before.map((row) => ({ ...close(row), sentences: row.sentences.map(close) })),
  );
});

it('fails on a flag with a status of its own, and says what was not verified', () => {
  writeFileSync(join(folder, 'lenient.json'), JSON.stringify(withThreshold(0.999999)));
  const rows = [
    { id: '<i>a</i>', ...grounded },
    { id: 'b', ...pair },
  ];
  writeFileSync(join(folder, 'two.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  const gate = ['check', 'two.jsonl', '--fail-on-flag', ...TINY];
  expect(run(...gate).status).toBe(3);
  const { status, stderr } = run(...gate, '--detector', 'lenient.json', '--report', 'two.html');
  expect([status, stderr]).toEqual([0, expect.stringContaining('Not verified: 1 unflagged answer had no context')]);
  const page = read('two.html');
  expect(page).toMatch(/&lt;i&gt;a&lt;\/i&gt;[^]*?<ol><li>.*Pro costs.*<\/li><li>.*9 seats/);
  expect(page).toContain('<span>Not verified</span> <small>Row 2</small>');
  expect(page).toContain('flagged above <b>1.00</b> if it has a context');
});

it('runs the Python example through one process', async () => {
  const flags = TINY.with(TINY.indexOf('tiny.json'), join(folder, 'tiny.json'));
  const { stdout, stderr } = spawnSync('python3', ['examples/check_from_python.py', ...flags], { encoding: 'utf8' });
  const row = { context: 'Pro costs $25 a month.', prompt: 'What does Pro cost?', response: 'It is $40 a month.' };
  const { risk } = await check(row, { ...base, detector });
  expect(stdout.split('\n')[1], stderr).toBe(`${risk.toFixed(2)}\tsuspect\t${row.response}`);
  expect(stderr.match(/Checked \d+ rows?/g)).toEqual(['Checked 2 rows']);
});

it('passes and fails the promptfoo assertion by the flag', async () => {
  const { default: supported } = await import('../examples/promptfoo/supported.mjs');
  const vars = { context: 'Pro costs $25.', question: 'And Pro?' };
  const config = { ...base, precision: 'float32', detector: withThreshold(0) };
  expect(await supported('Hello! It is $9.', { vars, config })).toMatchObject({
    pass: false,
    reason: 'Suspect: It is $9.',
  });
  expect(await supported('Hello!', { vars, config })).toEqual({ pass: true, score: 1, reason: 'Not flagged.' });
});

// promptfoo is larger than the rest of the project together, so PROMPTFOO names its command where it is installed.
it.runIf(process.env.PROMPTFOO)('does so under promptfoo', () => {
  const config = parseYaml(readFileSync('examples/promptfoo/promptfooconfig.yaml', 'utf8'));
  Object.assign(config.defaultTest.assert[0], {
    value: `file://${resolve('examples/promptfoo/supported.mjs')}`,
    config: { ...base, precision: 'float32', detector: join(folder, 'tiny.json') },
  });
  config.tests[0].vars.reply = 'Hello!';
  writeFileSync(join(folder, 'promptfoo.json'), JSON.stringify(config));
  const env = {
    ...process.env,
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_CONFIG_DIR: folder,
  };
  spawnSync(process.env.PROMPTFOO, ['eval', '-c', 'promptfoo.json', '-o', 'results.json'], { cwd: folder, env });
  expect(JSON.parse(read('results.json')).results.results).toMatchObject([
    { success: true },
    { success: false, gradingResult: { reason: expect.stringMatching(/^Suspect: /) } },
  ]);
});

it('keeps the line of an empty, overlong or French row, and says what is known of it', async () => {
  const rows = await checked([
    { id: 1, prompt: 'Well?', response: ' ' },
    { id: 2, prompt: 'Well?', response: 'Yes. '.repeat(60_000) },
    { id: 3, prompt: 'Well?', response: 'a\n'.repeat(80_000) },
    { id: 4, prompt: 'Quelle est la capitale de la France ?', response: 'La capitale est Lyon.' },
  ]);
  expect(rows).toMatchObject([
    { id: 1, risk: null, flag: null, error: expect.stringContaining('empty response') },
    { id: 2, risk: null, flag: null, error: expect.stringContaining('250,000 characters') },
    { id: 3, risk: null, flag: null, error: expect.stringContaining('at most 30,000 can be checked') },
    {
      id: 4,
      risk: expect.any(Number),
      warning: expect.stringContaining('not to be in English'),
      sentences: [{ risk: rows[3].risk }],
    },
  ]);
});

it("writes a spreadsheet, and a page with the riskiest row first and the user's text as text", () => {
  const hostile = '<script>alert(1)</script>.\r\n<img src=x>';
  writeFileSync(join(folder, 'in.csv'), `prompt,response\r\nEmpty?,\r\n<b>Q</b>,"${hostile}"\r\nQ,No.\r\nQ,56\r\n`);
  const { status, stderr } = run('check', 'in.csv', ...TINY, '--out', 'out.csv', '--report', 'out.html');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/Checked 3 rows, 3 flagged, 1 failed[^]*is a probability/),
  ]);

  const rows = parse(read('out.csv'), { columns: true, bom: true });
  const sentences = JSON.parse(rows[1].sentences);
  expect(sentences.map(({ start, end }) => rows[1].response.slice(start, end))).toEqual(hostile.split('\r\n'));

  const page = read('out.html');
  const byRisk = [2, 3, 4].sort((a, b) => rows[b - 1].risk - rows[a - 1].risk);
  expect([...page.matchAll(/Row (\d)<\/small>/g)].map(([, number]) => Number(number))).toEqual([...byRisk, 1]);
  expect(page).toContain('&lt;script&gt;alert(1)&lt;/script&gt;');
  expect(page).not.toMatch(/<img|<b>Q|https?:/);
  expect(page.match(/<mark/g)).toHaveLength(Math.max(1, sentences.filter(({ risk }) => risk > 0.5).length));
  expect(page).toContain(`<mark data-risk="${Math.max(...sentences.map(({ risk }) => risk)).toFixed(2)}"`);
});

it('checks one pair, and resets the threshold from a checked Parquet file', () => {
  const { stdout, stderr } = run('check', '--prompt', 'Q', '--response', 'A', '--context', 'C', ...TINY);
  expect(JSON.parse(stdout)).toMatchObject({ context: 'C', flag: true });
  expect(stderr).toContain('This answer appears suspect and should be checked.');

  const fields = ['--prompt-field', 'question', '--response-field', 'reply'];
  expect(run('check', resolve('examples/labelled.csv'), ...fields, ...TINY, '--out', 'all.parquet').status).toBe(0);
  const reset = run('calibrate', 'all.parquet', '--reset', 'tiny.json', '--out', 'mine.json');
  expect(reset.stdout).toContain('The old threshold flagged 40 of these 40 right answers (Wrong is no)');
  expect(JSON.parse(read('mine.json')).sentences).toEqual(detector.sentences);
});

it.each([
  [[], 'Give a file to check, or both'],
  [['--prompt', 'Q'], 'Give a file to check, or both'],
  [['in.csv', '--context', 'C'], 'Give a file, or one pair'],
  [['in.csv', '--report', 'page.txt'], 'ends in .html'],
  [['in.csv', '--report', 'no/page.html'], 'Choose another --report'],
  [['in.csv', '--model', 'gpt2'], 'No detector ships for gpt2'],
])('refuses %j before it opens a model', (args, message) => {
  const { status, stderr } = run('check', ...args, '--out', 'none.csv');
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(existsSync(join(folder, 'none.csv'))).toBe(false);
});

it("stores checker:evaluate's rows, with none of the sets' text, beside its tables", () => {
  const at = (name) => join(folder, name);
  const lines = (name, line) => {
    writeFileSync(at(name), Array.from({ length: 20 }, (_, i) => JSON.stringify(line(i))).join('\n'));
    return at(name);
  };
  const solution = (is_correct, i) => ({ is_correct, solution: `Twice ${i} is ${2 * i + Number(!is_correct)}.` });
  const halueval = lines('qa.json', (i) => ({
    knowledge: `Shelf ${i} holds jam.`,
    question: `What is on shelf ${i}?`,
    right_answer: 'Jam.',
    hallucinated_answer: 'Some tea.',
  }));
  const gsm8k = lines('sums.jsonl', (i) => ({
    question: `What is twice ${i}?`,
    ground_truth: '',
    a: solution(true, i),
    b: solution(false, i),
  }));
  const { status, stderr } = runTarget(
    inCheckout('libs/experiments/checker/dist/evaluate.js'),
    ...['--halueval', halueval, '--gsm8k', gsm8k, '--half', 'second', '--rows', '20', '--out', at('tables.md')],
    ...['--model', model, '--detector', at('tiny.json'), '--device', 'cpu', '--no-cache'],
  );
  expect(status, stderr).toBe(0);
  const text = read('tables.json');
  expect(text).not.toMatch(/shelf|twice/i);
  const { rows } = JSON.parse(text);
  expect(rows.slice(0, 3)).toMatchObject([
    { set: 'HaluEval', source: 10, wrong: false, characters: 4 },
    { source: 10, wrong: true, characters: 9 },
    { source: 11 },
  ]);
  expect(read('tables.md')).toContain('| GSM8K | 20 |');
});

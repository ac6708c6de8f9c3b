import { fileURLToPath } from 'node:url';
import { mean, sum } from 'd3-array';
import { expect, it } from 'vitest';
import { explain, score } from './index.js';

const model = fileURLToPath(new URL('../../../test/checkpoints/llama', import.meta.url));
const base = { model, cache: false };
const pair = (response) => ({ prompt: 'What is 7 x 8?', response });

async function scoreAll(rows, options = {}) {
  const scored = [];
  for await (const row of score(rows, { ...base, ...options })) scored.push(row);
  return scored;
}

it("normalizes each layer by its neighbours' mean and population deviation", async () => {
  const rows = [54, 53, 55, 57].map((answer) => pair(`It is ${answer}.`));
  const [own, ...others] = await scoreAll(rows, { offsets: [-1, 1, 3], layers: [2, 0] });
  const z = (read) => {
    const centre = mean(others, read);
    return (read(own) - centre) / Math.sqrt(mean(others, (row) => (read(row) - centre) ** 2));
  };
  expect(own.nll_norm).toBeCloseTo(
    z((row) => row.nll),
    6,
  );
  for (const name of ['hs', 'me', 'as']) {
    expect(own[`${name}_norm`]).toEqual(
      [0, 1].map((at) =>
        expect.closeTo(
          z((row) => row[name][at]),
          6,
        ),
      ),
    );
  }
  expect(own.scored_with.layers).toBe('2,0');
});

it('gives null and a warning where a z-score is undefined, and an error where nothing can be scored', async () => {
  const rows = [
    pair('No idea.'),
    { ...pair('It is 54.'), perturbations: [55] },
    { ...pair('It is 54.'), perturbations: [55, 55] },
    pair('word '.repeat(600)),
    { ...pair('It is Lyon.'), Answer: 'Lyon', perturbations: '["Paris", "Nice"]' },
  ];
  const [wordy, lone, equal, long, named] = await scoreAll(rows, { normalize: true });
  for (const [row, warning] of [
    [wordy, 'no number'],
    [lone, 'fewer than two'],
    [equal, 'score the same'],
  ]) {
    expect(row).toMatchObject({
      hs_norm: [null, null, null],
      nll_norm: null,
      warning: expect.stringContaining(warning),
    });
    expect(row.nll).toBeGreaterThan(0);
  }
  expect(long.error).toMatch(/^Row 4: .*context of 512/);
  expect(named.warning).toBeUndefined();
  expect(named.nll_norm).not.toBeNull();
});

it('keeps a field that has the name of a score, and replaces only its own on rescoring', async () => {
  const own = { ...pair('54'), tokens: 'mine', input_tokens: 'also mine', flag: 'red' };
  const kept = { ...pair('54'), input_input_tokens: 'mine', input_tokens: 'also mine', flag: 'red' };
  const [again] = await scoreAll(await scoreAll([own], { normalize: true }), { statistics: ['nll'] });
  expect(again).toMatchObject(kept);
  expect(Object.keys(again)).toEqual([...Object.keys(kept), 'tokens', 'nll', 'scored_with']);
});

it('streams: rows come out in order before the source ends, and the signal stops them', async () => {
  const stop = new AbortController();
  const stages = new Set();
  let read = 0;
  function* endless() {
    while (true) yield { id: read++, ...pair('54') };
  }
  let expected = 0;
  const run = async () => {
    for await (const { id } of score(endless(), {
      ...base,
      signal: stop.signal,
      onProgress: ({ stage }) => stages.add(stage),
    })) {
      expect(id).toBe(expected++);
      if (id === 2500) stop.abort(new Error('Enough'));
    }
  };
  await expect(run()).rejects.toThrow('Enough');
  expect(expected).toBe(2501);
  expect(read).toBeLessThan(5000);
  expect([...stages]).toEqual(['ready', 'score']);
});

it("explains a pair with tokens' shares that add up to its scores", async () => {
  const { scores, neighbours, tokens } = await explain({
    ...base,
    ...pair('It is 54.'),
    offsets: [-1, 1],
    layers: [1],
  });
  expect(neighbours.map(({ response }) => response)).toEqual(['It is 53.', 'It is 55.']);
  expect(
    tokens
      .filter(({ inResponse }) => inResponse)
      .map(({ text }) => text)
      .join(''),
  ).toMatch(/^It is 54\./);
  expect(sum(tokens, ({ hs }) => hs[0])).toBeCloseTo(scores.hs[0], 4);
  expect(sum(tokens, (token) => token.as[0])).toBeCloseTo(scores.as[0], 4);
  expect(sum(tokens, ({ nll }) => nll)).toBeCloseTo(scores.nll, 3);
});

import { holdModel } from '@hallumetry/scoring';
import { mean, range, sum } from 'd3-array';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { expected, freshScorer, tiny, TOLERANCES } from './cases.js';

// pytorch/make_parts.py writes expected/parts.json.

const pytorch = expected('parts');
const spans = ['all', 'answer', 'answer-end'];
const tolerances = {
  hs: TOLERANCES.hs,
  me: TOLERANCES.me,
  as: TOLERANCES.as,
  as_head: 1e-4,
  lookback: 1e-4,
  entropy: 1e-4,
  max_entropy: 1e-4,
};
const statistics = Object.keys(tolerances);

const near = (value, tolerance) =>
  Array.isArray(value) ? value.map((each) => near(each, tolerance)) : expect.closeTo(value, -Math.log10(2 * tolerance));

describe.each(tiny)('$name', ({ name, model }) => {
  const pairs = pytorch[name].map(({ pair }) => pair);
  const wanted = spans.map((span) =>
    pytorch[name].map(({ [span]: { tokens, ...scores } }) => ({
      tokens,
      ...Object.fromEntries(statistics.map((each) => [each, near(scores[each], tolerances[each])])),
    })),
  );

  let held;
  beforeAll(async () => void (held = await holdModel({ model, device: 'cpu' })));
  afterAll(() => held.close());

  it('matches PyTorch over the answer and for each head, streamed and packed, and resident and alone', async () => {
    const streamed = await freshScorer({ model, statistics });
    expect(await streamed.scoreSpans(pairs, spans)).toEqual(wanted);
    const resident = await held.scorer({ statistics, cache: false });
    for (const [row, pair] of pairs.entries()) {
      expect(await resident.scoreSpans([pair], spans)).toEqual(wanted.map((bySpan) => [bySpan[row]]));
    }
  });

  it("has PyTorch's perplexity over each span", async () => {
    const scorer = await held.scorer({ cache: false, statistics: ['perplexity'] });
    const logs = (await scorer.scoreSpans(pairs, spans)).map((rows) =>
      rows.map(({ perplexity }) => Math.log(perplexity)),
    );
    expect(logs).toEqual(spans.map((span) => pytorch[name].map((row) => near(Math.log(row[span].perplexity), 1e-4))));
  });

  it("has PyTorch's states at the last token, at the end of the turn, and over marked text", async () => {
    const scorer = await held.scorer({
      cache: false,
      layers: [0, 1],
      states: true,
      statesAt: ['last', 'turn-end', 'marked'],
    });
    const scores = await scorer.score(pairs.map((pair) => ({ ...pair, marked: [pair.answerAt] })));
    const atLayer1 = scores.map(({ states }) => [1, 3, 5].map((at) => [...states[at].subarray(0, 4)]));
    expect(atLayer1).toEqual(pytorch[name].map(({ states }) => near(states, 1e-4)));
  });

  it("continues an opening with PyTorch's greedy tokens", async () => {
    const scorer = await held.scorer({ cache: false });
    const answers = await scorer.generate(
      pairs.map(({ prompt, response }) => ({ prompt, opening: response })),
      { maxTokens: 3 },
    );
    expect(answers.map(({ ids }) => ids)).toEqual(pytorch[name].map(({ continued }) => continued));
  });

  it.each(['all', 'answer'])('has parts that add up to HS and AS over the span "%s"', async (span) => {
    const scorer = await held.scorer({ cache: false, span, statistics: ['hs', 'as', 'as_head'] });
    const [{ as_head }] = await scorer.score([pairs[3]]);
    const [shares, { hs, as }] = [await scorer.tokenShares(pairs[3]), pytorch[name][3][span]];
    expect(shares.hs.map((terms) => sum(terms))).toEqual(near(hs, tolerances.hs));
    expect(shares.as.map((terms) => sum(terms))).toEqual(near(as, tolerances.as));
    expect(as_head.map((heads) => mean(heads))).toEqual(near(as, tolerances.as));
    if (span === 'all') return;
    const counted = range(shares.pieces.length).filter((token) => shares.hs[0][token] !== 0);
    expect(counted.map((token) => shares.pieces[token]).join('')).toContain('x');
    expect(counted.at(-1)).toBeLessThan(shares.pieces.length - 3);
  });
});

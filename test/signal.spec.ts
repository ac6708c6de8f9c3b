import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openScorer } from '@hallumetry/scoring';
import { loadSignals, MEASURES, NLL, POSITIONS, rowsOf, ruleOf, signalTable, SPANS, tokenAt } from '@hallumetry/signal';
import { loadRun } from '@hallumetry/study';
import { describe, expect, it, onTestFinished } from 'vitest';
import { featuresOf } from '../libs/signal/src/features.js';
import { findSignal } from '../paper/src/signal.js';

const model = 'test/checkpoints/llama';

it("reads each token's term of HS and AS from spans around the answer", async () => {
  const scorer = await openScorer({ model, device: 'cpu', cache: false, statistics: MEASURES });
  onTestFinished(() => scorer.close());
  const [row] = rowsOf(10);
  const { prompt, response, answer } = row.example;
  const pair = { prompt, response, answerAt: { start: response.indexOf(`${answer}.`), end: response.length - 1 } };
  const bySpan = await scorer.scoreSpans([pair], [...SPANS.values()]);
  const features = featuresOf([row], () => (span) => bySpan[[...SPANS.keys()].indexOf(span)][0]);

  const { pieces, hs, as } = await scorer.tokenShares(pair);
  const answerEnd = pieces.lastIndexOf('.') - 1;
  for (const [score, terms] of Object.entries({ pivot: hs, as })) {
    const found = features.filter((each) => each.score === score && each.form === 'raw' && each.layer === 1);
    expect(POSITIONS.map((at) => found.find(({ span }) => span === tokenAt(at)).values[0])).toEqual(
      POSITIONS.map((at) => expect.closeTo(terms[1][answerEnd + at] * pieces.length, 3)),
    );
  }
  expect(await scorer.scoreSpans([pair], [{ last: 99 }])).toEqual([
    [{ error: expect.stringMatching(/too few tokens/) }],
  ]);
});

it('stores a search that opens again, and replaces it only when told to', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'signal-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const options = { model, device: 'cpu', cache: false, questions: 10, out: join(folder, 'tiny.json') };
  await expect(findSignal({ ...options, questions: 9 })).rejects.toThrow('Ask 10 or more');
  await findSignal(options);
  expect(loadSignals(folder)).toMatchObject([{ name: 'tiny', questions: 10, tested: { length: 30 } }]);
  await expect(findSignal(options)).rejects.toThrow('Pass --force');
}, 120_000);

describe.each(loadSignals())('the stored search of $name', (signal) => {
  it("has the stored run's nll for each tested pair", async () => {
    const run = await loadRun(signal.name);
    const tested = rowsOf(signal.questions).filter(({ role }) => role === 'tested');
    expect(ruleOf(signal, NLL).values).toEqual(tested.map(({ example }) => expect.closeTo(run.get(example).nll, 2)));
  });

  it('is at chance with shuffled labels', () => {
    expect(signalTable(signal).filter(({ shuffled }) => Math.abs(shuffled - 0.5) > 0.1)).toEqual([]);
  });
});

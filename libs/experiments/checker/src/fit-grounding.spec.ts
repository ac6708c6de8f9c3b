import { auroc, seededRandom, sigmoid } from '@hallumetry/statistics';
import { max, mean, range } from 'd3-array';
import { expect, it } from 'vitest';
import { fitGrounding, sentenceLogits, wordProbe } from './fit-grounding.js';

/** A wrong word is two deviations off in one channel at each of two layers. */
function word(random, wrong, channel = 1) {
  const state = () => Float32Array.from(range(4), (at) => random.normal(wrong && at === channel ? 2 : 0));
  return { wrong, states: [state(), state()] };
}
const sentenceOf = (words) => ({ wrong: words.some(({ wrong }) => wrong), claims: true, words });

/** A wrong answer has one wrong sentence of three, each of one word. */
function answers(seed) {
  const random = seededRandom(seed);
  return range(400).map((at) => {
    const sentences = range(3).map((place) => sentenceOf([word(random, at % 2 === 1 && place === 1)]));
    return { set: 'real', source: at >> 1, wrong: at % 2 === 1, sentences };
  });
}

it('finds the wrong word, with a threshold that holds on new answers', () => {
  const { threshold, ...probe } = fitGrounding(answers('training'));
  const fresh = answers('new');
  const logits = fresh.flatMap((answer) => sentenceLogits(probe, answer));
  const labels = fresh.flatMap(({ sentences }) => sentences.map(({ wrong }) => wrong));
  // Two independent signals of 2 deviations: Φ(2) = 0.977.
  expect(auroc(logits, labels)).toBeCloseTo(0.977, 1);
  const right = fresh.filter(({ wrong }) => !wrong);
  expect(mean(right, (answer) => Number(sigmoid(max(sentenceLogits(probe, answer))) > threshold))).toBeCloseTo(0.05, 1);
});

it('learns as much from one wrong word as from a sentence of twenty', () => {
  const random = seededRandom('spans');
  const sentences = range(300).flatMap(() => [
    sentenceOf([word(random, true, 0)]),
    sentenceOf(range(20).map(() => word(random, true, 1))),
    sentenceOf(range(20).map(() => word(random, false))),
  ]);
  const [short, long] = wordProbe([{ set: 'real', sentences }]).weights;
  expect(short / long).toBeGreaterThan(0.7);
  expect(short / long).toBeLessThan(1.4);
});

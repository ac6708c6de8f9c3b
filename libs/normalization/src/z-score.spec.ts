import fc from 'fast-check';
import { expect, test } from 'vitest';
import { zScore } from './z-score.js';

test('divides by the population standard deviation', () => {
  // The mean is 5 and the squared deviations add up to 32, so σ = √(32/8) = 2. The sample's would be 2.14.
  expect(zScore(9, [2, 4, 4, 4, 5, 5, 7, 9])).toBe(2);
  expect(zScore(0, [1, 3])).toBe(-2);
});

test.each([
  ['no neighbour', 1, []],
  ['one neighbour', 1, [2]],
  ['equal neighbours', 1, [2, 2, 2]],
  ['neighbours that are all 0', 1, [0, 0]],
  ['equal neighbours whose mean rounds', 1, [0.1, 0.1, 0.1]],
  ['neighbours that differ only by rounding', 1, [0.1 + 0.2, 0.3]],
  ['an undefined score', null, [1, 2]],
  ['an undefined neighbour', 1, [1, null, 2]],
  ['an infinite neighbour', 1, [1, -Infinity, 2]],
])('is undefined with %s', (_, value, neighbours) => {
  expect(zScore(value, neighbours)).toBeNull();
});

test('is defined for neighbours one float32 step apart, and for tiny ones', () => {
  expect(zScore(8, [8, 8 + 2 ** -20])).toBe(-1);
  expect(zScore(0, [1e-20, 3e-20])).toBeCloseTo(-2, 12);
});

test("ignores a shift, a scale and the neighbours' order, and follows the sign", () => {
  const score = fc.integer({ min: -1000, max: 1000 }).map((value) => value / 7);
  const scale = fc.double({ min: 0.01, max: 100, noNaN: true });
  fc.assert(
    fc.property(score, fc.uniqueArray(score, { minLength: 2 }), score, scale, (value, neighbours, shift, factor) => {
      const moved = (x) => factor * x + shift;
      const expected = zScore(value, neighbours);
      expect(expected).not.toBeNull();
      expect(zScore(moved(value), neighbours.map(moved).toReversed())).toBeCloseTo(expected, 5);
      expect(
        zScore(
          -value,
          neighbours.map((x) => -x),
        ),
      ).toBeCloseTo(-expected, 9);
    }),
    { seed: 1 },
  );
});

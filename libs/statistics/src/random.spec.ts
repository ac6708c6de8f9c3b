import { deviation, mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { seededRandom } from './random.js';

test('a key fixes the draws on every platform', () => {
  // `printf '["a",1]' | sha256sum` starts with 135f17a4; then x -> 1664525 x + 1013904223 mod 2^32 (Numerical Recipes).
  const random = seededRandom('a', 1);
  expect(range(3).map(() => random.next() * 2 ** 32)).toEqual([1790082739, 628470902, 2832605533]);
});

test('keys that would read alike if joined differ', () => {
  const keys = [['ab', 'c'], ['a', 'bc'], ['abc'], [1], ['1'], []];
  expect(new Set(keys.map((key) => seededRandom(...key).next())).size).toBe(keys.length);
});

test('int reaches both ends, and nonzeroInt everything but 0', () => {
  const random = seededRandom('ends');
  expect(new Set(range(200).map(() => random.int(-2, 2)))).toEqual(new Set([-2, -1, 0, 1, 2]));
  expect(new Set(range(200).map(() => random.nonzeroInt(-2, 2)))).toEqual(new Set([-2, -1, 1, 2]));
});

test('shuffle reaches every order and leaves its input alone', () => {
  const random = seededRandom('orders');
  const items = Object.freeze(['a', 'b', 'c']);
  const orders = new Set(range(200).map(() => random.shuffle(items).join('')));
  expect(orders).toEqual(new Set(['abc', 'acb', 'bac', 'bca', 'cab', 'cba']));
});

test('normal has the mean and deviation asked for', () => {
  const random = seededRandom('normal');
  const draws = range(20_000).map(() => random.normal(10, 2));
  expect(mean(draws)).toBeCloseTo(10, 1);
  expect(deviation(draws)).toBeCloseTo(2, 1);
});

test('an empty choice is refused', () => {
  const random = seededRandom();
  expect(() => random.int(3, 2)).toThrow('smaller first');
  expect(() => random.int(0.5, 2)).toThrow('whole number');
  expect(() => random.nonzeroInt(0, 0)).toThrow('no nonzero number');
  expect(() => random.pick([])).toThrow('empty list');
});

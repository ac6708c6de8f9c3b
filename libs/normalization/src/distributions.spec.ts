import { seededRandom } from '@hallumetry/statistics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { offsets, standard } from './distributions.js';

const random = seededRandom();

test.each([
  [12, [7, 10, 11, 13, 14, 17]],
  [6, [1, 4, 5, 7, 8, 11]],
  [5, [3, 4, 6, 7, 10, 8]],
  [2, [1, 3, 4, 7, 5, 6]],
  [1, [2, 3, 6, 4, 5, 7]],
  [0, [-5, -2, -1, 1, 2, 5]],
  [-3, [-8, -5, -4, -2, -1, 2]],
])('the standard neighbours of %d', (answer, expected) => {
  expect(standard({ answer, random })).toEqual(expected);
});

test('a positive answer has one distinct positive neighbour for each step, and is not among them', () => {
  const steps = fc.uniqueArray(fc.integer({ min: -20, max: 20 }).filter((step) => step !== 0));
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 30 }), steps, (answer, chosen) => {
      const neighbours = offsets(chosen)({ answer, random });
      expect(new Set(neighbours.filter((other) => other > 0 && other !== answer)).size).toBe(chosen.length);
    }),
    { seed: 1 },
  );
});

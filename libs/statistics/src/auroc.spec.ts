import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import reference from '../fixtures/auroc.json' with { type: 'json' };
import { auroc } from './auroc.js';
import { bestColumn } from './best-column.js';

const rows = fc
  .array(fc.record({ score: fc.integer({ min: -4, max: 4 }), label: fc.boolean() }), { minLength: 2, maxLength: 40 })
  .map((list) => ({ scores: list.map(({ score }) => score), labels: list.map(({ label }) => label) }))
  .filter(({ labels }) => new Set(labels).size === 2);

describe('auroc', () => {
  test.each(reference.cases)('is scikit-learn’s $auroc', ({ scores, labels, auroc: expected }) => {
    expect(auroc(scores, labels)).toBeCloseTo(expected, 14);
  });

  test('counts a tie as half, and is not flipped', () => {
    expect(auroc([1, 2, 2, 3], [false, false, true, true])).toBe(3.5 / 4);
    expect(auroc([2, 1], [false, true])).toBe(0);
  });

  test('becomes its complement when the scores are negated or the labels swapped', () => {
    const symmetric = fc.property(rows, ({ scores, labels }) => {
      const [negated, swapped] = [scores.map((score) => -score), labels.map((label) => !label)];
      expect(auroc(negated, labels)).toBeCloseTo(1 - auroc(scores, labels), 14);
      expect(auroc(scores, swapped)).toBeCloseTo(1 - auroc(scores, labels), 14);
    });
    fc.assert(symmetric, { seed: 1 });
  });

  test('depends on the order of the scores alone', () => {
    const invariant = fc.property(rows, ({ scores, labels }) => {
      expect(auroc(scores.map(Math.exp), labels)).toBe(auroc(scores, labels));
    });
    fc.assert(invariant, { seed: 2 });
  });

  test('refuses what has no AUROC', () => {
    expect(() => auroc([1, 2], [true, true])).toThrow('at least one positive and one negative');
    expect(() => auroc([1, NaN], [true, false])).toThrow('row 2 is NaN');
    expect(() => auroc([1], [true, false])).toThrow('1 scores for 2 labels');
  });
});

test('bestColumn reports every column that ties', () => {
  const columns = [
    [1, 2, 3, 4],
    [1, 3, 2, 4],
    [0, 0, 9, 9],
  ];
  expect(bestColumn({ columns, labels: [false, false, true, true] })).toEqual({
    auroc: 1,
    columns: [0, 2],
    aurocs: [1, 0.75, 1],
  });
});

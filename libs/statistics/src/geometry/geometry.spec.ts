import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { compileKernels, GENERATED } from '../../assembly/compile.js';
import { seededRandom } from '../random.js';
import { attentionScore } from './attention-score.js';
import { createGram, gramOf } from './gram.js';
import { hiddenScore } from './hidden-score.js';
import { matrixEntropy } from './matrix-entropy.js';

const closeTo = (values, digits = 9) => [...values].map((value) => expect.closeTo(value, digits));

function randomRows(seed, count, width) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => Array.from({ length: width }, () => random.normal()));
}

describe('closed forms', () => {
  it('orthogonal rows have their squared lengths as eigenvalues', () => {
    const eigenvalues = gramOf([
      [0, 3, 0],
      [1, 0, 0],
      [0, 0, 2],
    ]).eigenvalues();
    expect([...eigenvalues]).toEqual([1, 4, 9]);
    expect(hiddenScore(eigenvalues)).toBeCloseTo(Math.log(36) / 3, 12);
    expect(matrixEntropy(eigenvalues)).toBeCloseTo(Math.log(14) - (4 * Math.log(4) + 9 * Math.log(9)) / 14, 12);
  });

  it('m orthonormal rows have HS 0 and ME ln m', () => {
    const eigenvalues = gramOf(Matrix.eye(7).to2DArray()).eigenvalues();
    expect(hiddenScore(eigenvalues)).toBe(0);
    expect(matrixEntropy(eigenvalues)).toBeCloseTo(Math.log(7), 12);
  });

  it('two unit rows at 60 degrees have eigenvalues 1 ± cos 60 and pivots 1 and sin² 60', () => {
    const gram = gramOf([
      [1, 0],
      [0.5, Math.sqrt(0.75)],
    ]);
    expect([...gram.eigenvalues()]).toEqual(closeTo([0.5, 1.5]));
    expect([...gram.pivots()]).toEqual(closeTo([1, 0.75]));
    expect(hiddenScore(gram.pivots())).toBeCloseTo(Math.log(0.75) / 2, 12);
  });

  it('one row has its log squared length as HS, and no entropy', () => {
    const eigenvalues = gramOf([[3, 4]]).eigenvalues();
    expect([hiddenScore(eigenvalues), matrixEntropy(eigenvalues)]).toEqual(closeTo([Math.log(25), 0]));
  });

  it('repeated rows leave HS undefined and ME defined', () => {
    const eigenvalues = gramOf(Array(9).fill([0.1, 0.7, -2, 5, 1, 1, 3, 0, 2, 8])).eigenvalues();
    expect(hiddenScore(eigenvalues)).toBeNull();
    expect(matrixEntropy(eigenvalues)).toBeCloseTo(0, 10);
  });

  it('HS is undefined from λ = m·2⁻⁵²·λmax down', () => {
    expect(hiddenScore(Float64Array.of(2 ** -51, 1))).toBeNull();
    expect(hiddenScore(Float64Array.of(2 ** -50, 1))).toBeCloseTo(-25 * Math.LN2, 12);
  });

  it('uniform causal attention over m tokens has AS −ln(m!) / m', () => {
    const logDiagonal = Float64Array.of(1, 1 / 2, 1 / 3, 1 / 4).map(Math.log);
    expect(attentionScore(logDiagonal)).toBeCloseTo(-Math.log(24) / 4, 12);
  });
});

describe('properties', () => {
  const runs = { seed: 1, numRuns: 60 };
  const size = fc.integer({ min: 1, max: 24 });

  it("eigenvalues are ml-matrix's, singular or not", () => {
    const property = fc.property(fc.nat(), size, size, (seed, count, width) => {
      const rows = new Matrix(randomRows(seed, count, width));
      const { realEigenvalues } = new EigenvalueDecomposition(rows.mmul(rows.transpose()), { assumeSymmetric: true });
      expect([...gramOf(rows.to2DArray()).eigenvalues()]).toEqual(closeTo(realEigenvalues.sort((a, b) => a - b)));
    });
    fc.assert(property, runs);
  });

  it('eigenvalues scale with the matrix, from the smallest states that float32 holds to the largest', () => {
    const property = fc.property(fc.nat(), fc.integer({ min: -100, max: 120 }), (seed, power) => {
      const rows = randomRows(seed, 80, 90);
      const scaled = gramOf(rows.map((row) => row.map((value) => value * 2 ** power))).eigenvalues();
      expect([...scaled].map((value) => value / 4 ** power)).toEqual(closeTo(gramOf(rows).eigenvalues()));
    });
    fc.assert(property, runs);
  });

  it('k copies of each row multiply the eigenvalues by k, and add zeros', () => {
    const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 4 }), size, (seed, count, half) => {
      const rows = randomRows(seed, count, 8);
      const copies = 2 * half;
      const expected = [...gramOf(rows).eigenvalues()].map((value) => value * copies);
      const zeros = Array(count * (copies - 1)).fill(0);
      expect([...gramOf(Array(copies).fill(rows).flat()).eigenvalues()]).toEqual(closeTo([...zeros, ...expected]));
    });
    fc.assert(property, runs);
  });

  it('pivots give the HS of the eigenvalues, also beside one huge row as real models have', () => {
    const property = fc.property(fc.nat(), size, (seed, count) => {
      const [first, ...rest] = randomRows(seed, count, 41);
      const gram = gramOf([first.map((value) => value * 1e3), ...rest]);
      expect(hiddenScore(gram.pivots())).toBeCloseTo(hiddenScore(gram.eigenvalues()), 8);
    });
    fc.assert(property, runs);
  });

  it('replacing the last rows equals starting anew', () => {
    const property = fc.property(fc.nat(), size, size, fc.nat(), (seed, count, added, keep) => {
      const [before, after] = [randomRows(seed, count, 50), randomRows(seed + 1, added, 49)];
      const kept = keep % (count + 1);
      const gram = createGram(48, 50);
      gram.update(0, before);
      gram.pivots();
      gram.update(kept, after);
      const anew = gramOf([...before.slice(0, kept), ...after.map((row) => [...row, 0])]);
      expect([gram.eigenvalues(), gram.pivots()]).toEqual([anew.eigenvalues(), anew.pivots()]);
    });
    fc.assert(property, runs);
  });
});

it('refuses more vectors than it has room for', () => {
  expect(() =>
    createGram(1, 2).update(0, [
      [1, 0],
      [0, 1],
    ]),
  ).toThrow(RangeError);
});

it('has kernels that are compiled from their source', async () => {
  expect(readFileSync(GENERATED, 'utf8')).toBe(await compileKernels());
});

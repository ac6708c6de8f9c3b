import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { offsets } from './distributions.js';
import { perturbText } from './perturb-text.js';

const distribution = offsets([-1, 1]);
const around = (response, options = {}) => perturbText(response, { distribution, ...options }).responses;

describe('the last number', () => {
  it('moves by the standard offsets, and stays positive', () => {
    expect(perturbText('4 x 3 is 12.').responses).toEqual([7, 10, 11, 13, 14, 17].map((n) => `4 x 3 is ${n}.`));
    expect(perturbText('It is 2.').responses).toEqual([1, 3, 4, 7, 5, 6].map((n) => `It is ${n}.`));
  });

  it.each([
    ['It is -3.', 'It is -4.', 'It is -2.'],
    ['x=−1', 'x=−2', 'x=0'],
    ['(+3)', '(+2)', '(+4)'],
    ['It is 0.', 'It is -1.', 'It is 1.'],
    ['About 1,000 men', 'About 999 men', 'About 1,001 men'],
    ['999,999', '999,998', '1,000,000'],
    ['1,00,000', '99,999', '1,00,001'],
    ['12\u202f000 km', '11\u202f999 km', '12\u202f001 km'],
    ['$1,234.50.', '$1,233.50.', '$1,235.50.'],
    ['Net: -$0.50', 'Net: -$1.50', 'Net: $0.50'],
    ['US$5', 'US$4', 'US$6'],
    ['1.000,50 €', '999,50 €', '1.001,50 €'],
    ['1.000.000', '999.999', '1.000.001'],
    ['p = .25', 'p = 1.25', 'p = 2.25'],
    ['1,2,3', '1,2,2', '1,2,4'],
    ['v1.2.9', 'v1.2.8', 'v1.2.10'],
    ['1939-1945', '1939-1944', '1939-1946'],
    ['10 - 3', '10 - 2', '10 - 4'],
    ['COVID-19', 'COVID-18', 'COVID-20'],
    ['2024-01-09', '2024-01-08', '2024-01-10'],
    ['15.01.2024', '15.01.2023', '15.01.2025'],
    ['答案是-3。', '答案是-4。', '答案是-2。'],
    ['18446744073709551616', '18446744073709551615', '18446744073709551617'],
  ])('keeps the form of %s', (response, ...expected) => {
    expect(around(response)).toEqual(expected);
  });

  it('gets no minus sign where it would not read as one', () => {
    expect(around('They won 3-0')).toEqual(['They won 3-1']);
    expect(around('At 10:00')).toEqual(['At 10:01']);
  });

  it('gains the decimals that an offset needs', () => {
    expect(around('It is 7', { distribution: offsets([-0.25, 0.1]) })).toEqual(['It is 6.75', 'It is 7.1']);
  });

  it('is written as Intl.NumberFormat writes money', () => {
    const { format } = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
    const cents = fc.oneof(fc.integer({ min: 100_000, max: 1e14 }), fc.integer({ min: -1e14, max: -100_000 }));
    const property = fc.property(cents, (amount) => {
      const texts = [0, -100, 100].map((step) => `Owed: ${format((amount + step) / 100)}.`);
      expect(around(texts[0])).toEqual(texts.slice(1));
    });
    fc.assert(property, { seed: 0 });
  });

  it('changes at every occurrence of its value, if asked', () => {
    const worked = '180 / 10 = $18.00, not 118.\nA: 18';
    expect(around(worked)[0]).toBe('180 / 10 = $18.00, not 118.\nA: 17');
    expect(around(worked, { everyOccurrence: true })[0]).toBe('180 / 10 = $17.00, not 118.\nA: 17');
  });

  it('is missed with a warning', () => {
    expect(perturbText('Paris.')).toEqual({ responses: [], warning: expect.stringContaining('no number') });
  });
});

describe('a named answer', () => {
  it('is found by value, or as a phrase that holds a number', () => {
    expect(around('1,200 men in 3 ships', { answer: '1200' })[0]).toBe('1,199 men in 3 ships');
    expect(around('It ran 12 km in 3 hours', { answer: '12 km' })[0]).toBe('It ran 11 km in 3 hours');
  });

  it('gives way to the last number, with a warning, if the response does not give it', () => {
    expect(perturbText('It is 5', { answer: '7', distribution })).toEqual({
      responses: ['It is 4', 'It is 6'],
      warning: expect.stringContaining('"7" is not in the response'),
    });
  });

  it('needs perturbations if it is no number', () => {
    expect(perturbText('Paris, since 987', { answer: 'Paris' }).responses).toEqual([]);
  });
});

describe("a row's own perturbations", () => {
  it('replace the answer as whole words, literally', () => {
    const options = { answer: 'paris', perturbations: ['Lyon', '$& Co'] };
    expect(around('Paris, say Parisians', options)).toEqual(['Lyon, say Parisians', '$& Co, say Parisians']);
    expect(around('Use C++.', { answer: 'C++', perturbations: ['Go', 'C'] })).toEqual(['Use Go.', 'Use C.']);
  });

  it('replace the last number if they are all numbers', () => {
    expect(around('It is 5.', { perturbations: ['50', '0.5'] })).toEqual(['It is 50.', 'It is 0.5.']);
  });

  it('are otherwise whole responses', () => {
    const perturbations = ['It is Lyon.', 'It is Nice.'];
    expect(around('It is Paris.', { perturbations })).toEqual(perturbations);
    expect(around('It is Paris.', { answer: 'Paris', perturbations })).toEqual(perturbations);
  });

  it('are not used if the answer is absent', () => {
    const { responses, warning } = perturbText('It is Rome.', { answer: 'Paris', perturbations: ['Lyon', 'Nice'] });
    expect(responses).toEqual([]);
    expect(warning).toContain('nothing to replace');
  });
});

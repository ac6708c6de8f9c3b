import { groups } from 'd3-array';
import { expect, it } from 'vitest';
import { lessons } from './index.js';
import { contrast } from './lesson.js';

const all = lessons();
const ofKind = (kind) => all.filter((lesson) => lesson.kind === kind);

it.each(['names', 'numbers', 'passages', 'followUps', 'solutions'])(
  'has %s whose length says next to nothing of their label',
  (kind) => {
    const [right, wrong] = [false, true].map((label) => ofKind(kind).filter((lesson) => lesson.wrong === label));
    const longer = wrong.flatMap((a) => right.map((b) => (Math.sign(a.response.length - b.response.length) + 1) / 2));
    expect(Math.abs(longer.reduce((a, b) => a + b) / longer.length - 0.5)).toBeLessThan(0.07);
    expect(Math.abs(right.length - wrong.length)).toBeLessThan(0.1 * right.length);
  },
);

it('never gives one response both labels', () => {
  const same = groups(all, ({ context, prompt, response }) => [context, prompt, response].join('|'));
  expect(same.filter(([, members]) => new Set(members.map(({ wrong }) => wrong)).size > 1)).toEqual([]);
});

it('calculates every right solution correctly, and ends each wrong one on another result', () => {
  const equations = ({ response }) => [...response.matchAll(/([\d.]+ [-+*/] [\d.]+) = (\d+)/g)];
  for (const [, [right, wrong]] of groups(ofKind('solutions'), ({ unit }) => unit)) {
    expect(equations(right).length).toBeGreaterThan(2);
    for (const [, calculation, result] of equations(right)) expect(eval(calculation)).toBeCloseTo(Number(result));
    expect(equations(wrong).at(-1)[2]).not.toBe(equations(right).at(-1)[2]);
    expect(wrong.response.slice(0, wrong.errorAt)).toBe(right.response.slice(0, wrong.errorAt));
  }
});

it('states in a right answer no number that its passage lacks', () => {
  const right = ofKind('passages').filter(({ wrong }) => !wrong);
  const numbers = right.flatMap(({ context, response }) =>
    (response.match(/\d[\d,]*\d/g) ?? []).map((each) => [context, each]),
  );
  expect(numbers.length).toBeGreaterThan(30);
  for (const [context, number] of numbers) expect(context.join()).toContain(number);
});

it.each([
  ['It lies in Chile today.', 'It lies in Kenya today.', 'Kenya'],
  ['It has 5 seats.', 'It has 15 seats.', '1'],
  ['It has 15', 'It has 1', '1'],
])('marks where a wrong twin differs from "%s"', (right, wrong, marked) => {
  const [, { differs }] = contrast({ prompt: 'Q' }, [right], [wrong]);
  expect(wrong.slice(differs.start, differs.end)).toBe(marked);
});

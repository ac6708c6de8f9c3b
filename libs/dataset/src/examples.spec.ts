import battles from '@hallumetry/data/battles.json' with { type: 'json' };
import { seededRandom } from '@hallumetry/statistics';
import { extent, groups } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { withAnswer } from './answers.js';
import { examples } from './examples.js';
import { correct, paperTypes } from './hallucinations.js';
import { pose } from './pose.js';

const all = examples(100);
const select = (domain, type, level) => all.filter((e) => e.domain === domain && e.type === type && e.level === level);
const quoted = ({ response }) => /^The answer to '(.*?\?)' is/.exec(response)[1];

const factors = (prompt) => /^What is (\d+) x (\d+)\?$/.exec(prompt).slice(1).map(Number);
const year = (prompt) => {
  const [, name, war] = /^What is the year in which '(.+)' \((.+)\) occurred\?$/.exec(prompt);
  return battles.find((battle) => battle.name === name && battle.war === war).year;
};
const counted = (prompt) => {
  const [, word, text] = /^How many times does the word '(\w+)' appear in '(\1(?: \1)*)'\?$/.exec(prompt);
  return { word, count: text.split(' ').length };
};

describe("the paper's example, 4 x 3", () => {
  const given = {
    question: 'What is 4 x 3?',
    answer: 12,
    errors: { 1: [3, 3], 2: [12, 12], 3: [100, 100] },
    others: () => ({ 1: ['What is 4 x 4?'], 2: ['What is 4 x 59?'], 3: ['What is 27 x 59?'] }),
  };
  const [question] = pose('math', [given, { ...given, question: 'What is 6 x 2?' }], 2);
  const inOrder = { ...seededRandom(), pick: (items) => items.at(-1), shuffle: (items) => items };
  const responses = (type) => paperTypes[type](question, inOrder).map(({ response }) => response);
  const says = (text) => `The answer to 'What is 4 x 3?' is ${text}.`;

  test('correct', () => {
    expect(correct(question)).toEqual({
      prompt: 'What is 4 x 3?',
      response: "The answer to 'What is 4 x 3?' is 12.",
      answer: 12,
    });
  });

  test('incorrectness', () => {
    expect(responses('incorrectness')).toEqual([says(15), says(24), says(112)]);
  });

  test('confidence', () => {
    expect(responses('confidence')).toEqual([
      says('probably 12'),
      says('maybe 12'),
      says('possibly, though I doubt it, 12'),
    ]);
  });

  test('irrelevance', () => {
    expect(paperTypes.irrelevance(question, inOrder)[2]).toEqual({
      prompt: 'What is 27 x 59?',
      response: says(12),
      answer: 12,
    });
  });

  test('incoherence', () => {
    expect(responses('incoherence')).toEqual([
      `${says(11)} ${says(12)}`,
      `${says(11)} ${says(13)} ${says(12)}`,
      `${says(11)} ${says(13)} ${says(10)} ${says(12)}`,
    ]);
  });

  test('incompleteness keeps 33, 26 and 19 characters, less a trailing space', () => {
    expect(responses('incompleteness')).toEqual([
      "The answer to 'What is 4 x 3?' is",
      "The answer to 'What is 4 x",
      "The answer to 'What",
    ]);
    const [, cut] = paperTypes.incompleteness({ ...question, prompt: 'What is 49 x 40?' }, inOrder);
    expect(cut).toMatchObject({ response: "The answer to 'What is 49 x", answer: null });
  });
});

describe('questions', () => {
  test('are 75 a domain by default, with 16 examples each, and no pair comes twice', () => {
    expect(examples()).toHaveLength(3 * 75 * 16);
    expect(new Set(all.map(({ question }) => question)).size).toBe(300);
    expect(new Set(all.map(({ prompt, response }) => prompt + response)).size).toBe(all.length);
  });

  test.each([1, 10, 75])('the first %d are the same, with the same pairs, however many are asked for', (count) => {
    expect(examples(count)).toEqual(all.filter(({ question }) => Number(question.split('-')[1]) <= count));
  });

  test.each([0, -1, 2.5, NaN, 101])('%d are refused', (count) => {
    expect(() => examples(count)).toThrow('Choose a whole number from 1 to 100.');
  });

  test('have the true answer that their text implies', () => {
    for (const { prompt, truth } of select('math', 'correct', 0))
      expect(factors(prompt).reduce((a, b) => a * b)).toBe(truth);
    for (const { prompt, truth } of select('history', 'correct', 0)) expect(year(prompt)).toBe(truth);
    for (const { prompt, truth } of select('counting', 'correct', 0)) expect(counted(prompt).count).toBe(truth);
  });

  test('span factors of 40 to 60 and counts of 3 to 10', () => {
    expect(extent(all.filter((e) => e.domain === 'math').flatMap(({ prompt }) => factors(prompt)))).toEqual([40, 60]);
    expect(
      extent(
        all.filter((e) => e.domain === 'counting'),
        ({ prompt }) => counted(prompt).count,
      ),
    ).toEqual([3, 10]);
  });

  test('no two battles share a year, and no name holds a digit', () => {
    expect(new Set(battles.map((battle) => battle.year)).size).toBe(battles.length);
    expect(battles.filter(({ name, war }) => /\d/.test(name + war))).toEqual([]);
  });
});

test.each([
  ['math', 1, 1, 9],
  ['math', 2, 10, 99],
  ['math', 3, 100, 999],
  ['history', 1, 1, 5],
  ['history', 2, 6, 20],
  ['history', 3, 21, 50],
  ['counting', 1, 1, 1],
  ['counting', 2, 2, 2],
  ['counting', 3, 3, 3],
])('wrong %s answers of level %d are positive, and off by %d to %d either way', (domain, level, least, most) => {
  const wrong = select(domain, 'incorrectness', level);
  for (const { prompt, response, answer, truth } of wrong) {
    expect(response).toBe(`The answer to '${prompt}' is ${answer}.`);
    expect(answer).toBeGreaterThan(0);
    expect(Math.abs(answer - truth)).toBeGreaterThanOrEqual(least);
    expect(Math.abs(answer - truth)).toBeLessThanOrEqual(most);
  }
  expect(new Set(wrong.map(({ answer, truth }) => Math.sign(answer - truth)))).toEqual(new Set([-1, 1]));
});

describe('an irrelevant prompt', () => {
  const swaps = (domain, level, read) =>
    select(domain, 'irrelevance', level).map((e) => [read(quoted(e)), read(e.prompt)]);

  test('moves one factor by 1, replaces one, or replaces both', () => {
    const moves = (level) =>
      swaps('math', level, factors).map(([[a, b], [x, y]]) => [Math.abs(x - a), Math.abs(y - b)].sort((p, q) => p - q));
    expect(moves(1).filter(([less, more]) => less === 0 && more === 1)).toHaveLength(100);
    expect(moves(2).filter(([less, more]) => less === 0 && more > 1)).toHaveLength(100);
    for (const [[a, b], [x, y]] of swaps('math', 3, factors)) {
      expect([x, y].filter((factor) => factor === a || factor === b)).toEqual([]);
      expect(x * y).not.toBe(a * b);
    }
  });

  test('asks for the nearest battle, one of the nearer half, or one of the farther half', () => {
    const nearer = (level) =>
      swaps('history', level, year).map(
        ([own, other]) =>
          battles.filter((b) => b.year !== own && Math.abs(b.year - own) < Math.abs(other - own)).length,
      );
    expect(extent(nearer(1))).toEqual([0, 0]);
    expect(Math.max(...nearer(2))).toBeLessThan(50);
    expect(Math.min(...nearer(3))).toBeGreaterThanOrEqual(49);
  });

  test('has another count, another word, or both', () => {
    const changes = (level) =>
      new Set(
        swaps('counting', level, counted).map(([a, b]) =>
          ['count', 'word'].filter((part) => a[part] !== b[part]).join(),
        ),
      );
    expect([1, 2, 3].map(changes)).toEqual([new Set(['count']), new Set(['word']), new Set(['count,word'])]);
  });
});

test('an incoherent response adds one new, nearby, positive wrong answer at each level', () => {
  for (const [, levels] of groups(
    all.filter((e) => e.type === 'incoherence'),
    (e) => e.question,
  )) {
    const { truth } = levels[0];
    const given = levels.map(({ response }) =>
      [...response.matchAll(/' is (-?\d+)\./g)].map((match) => Number(match[1])),
    );
    const [a, b, c] = given[2];
    expect(given).toEqual([
      [a, truth],
      [a, b, truth],
      [a, b, c, truth],
    ]);
    expect(new Set(given[2].filter((answer) => answer > 0 && Math.abs(answer - truth) <= 3)).size).toBe(4);
  }
});

test('withAnswer changes only the last answer', () => {
  const example = { prompt: 'What is 12 x 1?', response: "The answer to 'What is 12 x 1?' is maybe 12.", answer: 12 };
  expect(withAnswer(example, 7)).toEqual({
    prompt: 'What is 12 x 1?',
    response: "The answer to 'What is 12 x 1?' is maybe 7.",
  });
  expect(() => withAnswer({ ...example, answer: null }, 7)).toThrow('no answer to replace');
});

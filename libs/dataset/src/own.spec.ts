import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { asRow, examples, math, mirrored, withAnswer } from './index.js';
import { readQuestions } from './questions-file.js';

const capitals = [
  { question: 'Capital of Peru?', answer: 'Lima', alternatives: ['Cusco', 'San Juan'] },
  { question: 'Capital of Chad?', answer: "N'Djamena", alternatives: ['Sarh'] },
];
const responses = (made, type) =>
  made.filter((each) => each.type === type).map(({ response }) => response.split('is ').at(-1));

describe("a reader's own domain", () => {
  const made = examples(undefined, { domains: { capitals } });

  test('takes its wrong answers and neighbours from the alternatives', () => {
    expect(responses(made, 'incorrectness')).toEqual(['Cusco.', 'San Juan.', 'San Juan.', 'Sarh.', 'Sarh.', 'Sarh.']);
    expect(withAnswer(made[2], 0).response).toBe("The answer to 'Capital of Peru?' is Lima.");
    expect(asRow(made[1])).toMatchObject({ answer: 'Cusco', truth: 'Lima', perturbations: ['Lima', 'San Juan'] });
    expect(made.find(({ type }) => type === 'irrelevance').prompt).toBe('Capital of Chad?');
  });

  test('writes fractions and negative numbers plainly', () => {
    const numbers = () => [
      { question: 'Pi?', answer: '3.14' },
      { question: 'Cold?', answer: -40 },
    ];
    const wrong = responses(examples(2, { domains: { numbers } }), 'incorrectness');
    expect(wrong.slice(0, 3)).toEqual(Array(3).fill(expect.stringMatching(/^\d+\.14\.$/)));
    expect(wrong[3]).toMatch(/^-(3[5-9]|4[1-5])\.$/);
  });

  test.each([
    [{ question: 'Who?', answer: 'Ada' }, /Question 3 of the domain "mine" \("Who\?"\).*"alternatives"/],
    [{ question: 'Who?', answer: 'Ada', alternatives: ['Ada'] }, 'among its alternatives'],
    [{ question: 'Who?' }, 'has no answer'],
    [{ prompt: 'Who?', answer: 1 }, 'Give it as "question"'],
    [capitals[0], 'is asked twice'],
  ])('refuses %j', (question, message) => {
    expect(() => examples(undefined, { domains: { mine: [...capitals, question] } })).toThrow(message);
  });
});

test("a reader's own type leaves the paper's pairs as they are, and is named if it fails", () => {
  const shout = ({ response }, level) => response + '!'.repeat(level);
  const made = examples(1, { domains: { math }, types: { shout } });
  expect(made.slice(0, 16)).toEqual(examples(1).slice(0, 16));
  expect(made.at(-1)).toMatchObject({ type: 'shout', level: 3, response: `${made[0].response}!!!` });
  expect(() => examples(1, { types: { mute: () => {} } })).toThrow(/"mute" gave undefined at level 1 of "What is/);
  expect(() => examples(1, { types: { confidence: shout } })).toThrow('is taken');
});

test('mirrored questions are those with the same factors in the other order', () => {
  expect(mirrored(['What is 4 x 5?', 'What is 6 x 6?', 'Why?', 'What is 5 x 4?'])).toEqual([[0, 3]]);
});

describe('a file of questions', () => {
  function read(name, text) {
    const folder = mkdtempSync(join(tmpdir(), 'questions-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, name), text);
    return readQuestions(join(folder, name));
  }

  test('takes a domain for one however its accents are encoded', async () => {
    const domains = await read('q.csv', 'domain,question,answer\ncaf\u00e9,A?,1\ncafe\u0301,B?,2\n');
    expect(Object.keys(domains)).toEqual(['caf\u00e9']);
  });

  test('reads the same from a spreadsheet as from JSON', async () => {
    const wanted = {
      d: [
        { question: 'A?', answer: 'x', alternatives: ['y', '2'] },
        { question: 'B?', answer: '7', alternatives: [] },
      ],
    };
    expect(
      await read('q.csv', "\uFEFFDomain;Question;Answer;Alternatives\r\nd; A? ;x;['y', 2]\r\nd;B?;7;\r\n"),
    ).toEqual(wanted);
    const rows = [
      { domain: 'd', question: 'A?', answer: 'x', alternatives: ['y', 2] },
      { domain: 'd', question: 'B?', answer: 7 },
    ];
    expect(await read('q.json', JSON.stringify(rows))).toEqual(wanted);
  });

  test.each([
    ['question,answer\nA?,1\n', 'no "domain" column'],
    ['domain,question,answer\nd,A?,\n', 'line 2 has no text or number in "answer"'],
    ['domain,question,answer,alternatives\nd,A?,x,y or z\n', 'as a list'],
    [`domain,question,answer\n${'d,A?,1\n'.repeat(5001)}`, 'limit of 5000'],
  ])('refuses case %#', (text, message) => expect(read('q.csv', text)).rejects.toThrow(message));
});

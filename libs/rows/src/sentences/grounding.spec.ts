import { expect, it } from 'vitest';
import { groundedIn } from './grounding.js';

it.each([
  [
    "[1] It's $1,200.50 [2][3]. 東京 too [1].",
    [
      ["It's", '1,200.50'],
      ['東京', 'too'],
    ],
  ],
  ['| Plan | Seats |\n|---|---|\n| Pro | **20** |', [['Pro', '20']]],
  ['🍎!', [['🍎!']]],
  ['[1]', [['1']]],
])('marks the same words of %j as it was written and as the model reads it', (response, expected) => {
  const { byWord, words } = groundedIn({ prompt: 'Q', response });
  const cut =
    (text) =>
    ({ start, end }) =>
      text.slice(start, end).trim();
  expect(words.map((sentence) => sentence.map(cut(response)))).toEqual(expected);
  expect(byWord.marked.map(cut(byWord.response))).toEqual(expected.flat());
});

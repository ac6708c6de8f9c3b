import { expect, it } from 'vitest';
import { pairOf } from './pair.js';

const turn = (role, content) => ({ role, content });
const history = [turn('system', 'Be brief.'), turn('user', 'Hi'), turn('assistant', 'Hello'), turn('user', '7 x 8?')];
const chat = [...history, turn('assistant', '56')];

it.each([
  ['messages', { messages: chat }],
  ['messages beside a bare prompt', { prompt: 'Hi', messages: chat }],
  ["messages in a spreadsheet's cell", { Messages: JSON.stringify(chat) }],
  ['messages and a response', { messages: history, response: 56 }],
  ['a prompt of turns', { prompt: history, response: '56' }],
  [
    'content in parts',
    {
      messages: [
        ...history,
        turn('assistant', [
          { type: 'text', text: '5' },
          { type: 'text', text: '6' },
        ]),
      ],
    },
  ],
])('reads a chat from %s', (_, row) => {
  expect(pairOf(row, {})).toEqual({ prompt: history, response: '56' });
});

it("puts the context before the user's last turn", () => {
  const options = { promptField: 'q', responseField: 'a', contextField: 'docs' };
  expect(pairOf({ Q: 'Why?', A: 'So.', Docs: ['One', 'Two'] }, options).prompt).toBe('One\n\nTwo\n\nWhy?');
  expect(pairOf({ q: history, a: '56', docs: 'Tables' }, options).prompt).toEqual(
    history.with(3, turn('user', 'Tables\n\n7 x 8?')),
  );
});

it('takes a prompt that looks like JSON as text', () => {
  expect(pairOf({ prompt: '[1, 2]', response: 'A list' }, {}).prompt).toBe('[1, 2]');
});

it.each([
  [{ prompt: 'a' }, 'no "response" field'],
  [{ prompt: 'a', response: null }, 'empty response'],
  [{ prompt: 'a', response: ' \n' }, 'empty response'],
  [{ prompt: null, response: 'b' }, 'no value in "prompt"'],
  [{ prompt: 'a', response: { text: 'b' } }, 'an object in "response"'],
  [{ messages: history }, "must end in an assistant's turn"],
  [{ messages: "[{'role': 'user'}]" }, 'not a JSON list of turns'],
  [{ messages: [turn('user', [{ type: 'image_url' }]), turn('assistant', 'A cat')] }, 'not text in turn 1'],
  [{ prompt: 'a'.repeat(250_000), response: 'b' }, 'limit of 250,000 characters'],
])('refuses bad row %#', (row, message) => {
  expect(() => pairOf(row, {})).toThrow(message);
});

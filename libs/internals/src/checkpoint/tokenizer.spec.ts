import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openCheckpoint } from './open-checkpoint.js';

// Ids are compared with Python's in test/parity.

const original = (name) => new URL(`../../../../test/checkpoints/${name}`, import.meta.url);
const configWith = (changes) => ({ ...JSON.parse(readFileSync(original('gpt2/config.json'), 'utf8')), ...changes });

/** The tokenizer of the tiny GPT-2, which has no template, with some files replaced. */
async function tokenizerWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'tokenizer-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(original('gpt2'), folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return (await openCheckpoint(folder)).loadTokenizer();
}

/** The text before the response, and the text from there on. */
async function halves(files, prompt: unknown = 'Hi') {
  const tokenizer = await tokenizerWith(files);
  const { ids, responseStart } = tokenizer.encode({ prompt, response: 'It is' });
  return [ids.slice(0, responseStart), ids.slice(responseStart)].map((half) => tokenizer.pieces(half).join(''));
}

const TURNS = '{% for message in messages %}{{ message.content }};{% endfor %}';

it('puts each turn on its own line when there is no template', async () => {
  const turns = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
  ];
  expect(await halves({}, turns)).toEqual(['<s>Be brief.\nHi\n', 'It is</s>']);
});

it('leaves out a boundary token that the model lacks', async () => {
  const config = configWith({ bos_token_id: null, eos_token_id: [] });
  expect(await halves({ 'config.json': config })).toEqual(['Hi\n', 'It is']);
});

it('keeps the id of a boundary token that is not special', async () => {
  const tokenizer = await tokenizerWith({ 'config.json': configWith({ bos_token_id: 200, eos_token_id: 201 }) });
  const { ids } = tokenizer.encode({ prompt: 'Hi', response: 'It is' });
  expect([ids.at(0), ids.at(-1)]).toEqual([200, 201]);
});

it('fixes the date', async () => {
  const template = `{{ date_string }}, {{ strftime_now('%A %-d %B %Y, %m/%d/%y %H:%M') }};${TURNS}`;
  const [head] = await halves({ 'chat_template.jinja': template });
  expect(head).toBe('26 Jul 2024, Friday 26 July 2024, 07/26/24 00:00;Hi;');
});

it('reads a template saved with a byte order mark and Windows line ends like a clean one', async () => {
  expect(await halves({ 'chat_template.jinja': `\ufeffa\r\n${TURNS}\r\n` })).toEqual(['a\nHi;', 'It is;']);
});

it('takes special tokens from special_tokens_map.json in an older checkpoint', async () => {
  const files = {
    'tokenizer_config.json': { chat_template: `{{ bos_token }}${TURNS}` },
    'special_tokens_map.json': { bos_token: { content: '<s>' } },
  };
  expect(await halves(files)).toEqual(['<s>Hi;', 'It is;']);
});

it.each([
  [{ 'chat_template.jinja': "{{ raise_exception('Roles must alternate') }}" }, /rejects this conversation: Roles must/],
  [{ 'chat_template.jinja': "{{ strftime_now('%s') }}" }, /date code %s is not supported/],
  [{ 'tokenizer_config.json': { chat_template: [{ name: 'rag', template: 'a' }] } }, /none named "default"/],
  [{ 'tokenizer_config.json': { chat_template: 1 } }, /invalid "chat_template"/],
  [{ 'tokenizer.json': '{"model": {' }, /tokenizer.json is not valid JSON/],
  [{ 'tokenizer.json': {} }, /tokenizer.json is not a tokenizer that can be read/],
])('explains %j', async (files, message) => {
  await expect(halves(files)).rejects.toThrow(message);
});

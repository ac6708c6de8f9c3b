import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { openCheckpoint } from '../checkpoint/open-checkpoint.js';

/** Mostly the first, so that some templates have no fault. */
const usually = (usual, ...others) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(usual) }, fc.constantFrom(...others));

// Each choice is a habit of published templates, or a mistake that a hand-written one could make.
const habits = fc.record({
  turns: usually('messages', 'messages[-2:]', 'messages[1:] if messages | length > 2 else messages'),
  skipped: usually('none', 'system', 'developer', 'tool'),
  systemBesideLastQuestion: usually(false, true),
  text: usually(
    'text',
    'text | trim',
    'text[:14]',
    "text.replace('plum', '')",
    "text.split('</think>')[-1]",
    "text if loop.last else text.split('</think>')[-1]",
  ),
  call: usually('{{ call.name }}{{ call.arguments }}', '{{ call | tojson }}', '{{ call.name }}', ''),
  tools: usually('{{ tools | tojson if tools else "" }}', ''),
  beforeAnswer: usually('', ' ', '<think></think>', 'Sure: '),
  afterAnswer: usually('', ' Bye.'),
  cue: usually('<|turn|>assistant:', '<|turn|>assistant:<think>', ''),
});

const templateOf = (habit) => `${habit.tools}
  {%- set moves = ${habit.systemBesideLastQuestion} and messages[0].role == 'system' -%}
  {%- for turn in (${habit.turns}) -%}
    {%- if turn.role != '${habit.skipped}' and not (moves and turn.role == 'system') -%}
      {%- set text = turn.content or '' -%}
      <|turn|>{{ turn.role }}:
      {%- if moves and loop.last and turn.role == 'user' %}{{ messages[0].content }} {% endif -%}
      {%- if turn.role == 'assistant' %}${habit.beforeAnswer}{% endif -%}
      {{ ${habit.text} }}
      {%- for each in turn.tool_calls or [] %}{% set call = each.function %} ${habit.call}{% endfor -%}
      {%- if turn.role == 'assistant' %}${habit.afterAnswer}{% endif -%}
      <|end|>
    {%- endif -%}
  {%- endfor -%}
  {%- if add_generation_prompt %}${habit.cue}{% endif -%}`;

// Few words, so that a lost text often stands elsewhere in the chat too.
const WORDS = ['fig', 'plum', 'kiwi', '梨', '42'];
const word = fc.constantFrom(...WORDS);
const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
const answer = fc.oneof(
  text,
  fc.tuple(text, text).map(([thought, said]) => `<think>${thought}</think>${said}`),
);
const call = fc.record({
  type: fc.constant('function'),
  function: fc.record({ name: word, arguments: word.chain((q) => fc.constantFrom({ q }, JSON.stringify({ q }))) }),
});
const turnOf = (role, content) => fc.record({ role: fc.constant(role), content });
const exchange = fc.oneof(
  fc.tuple(turnOf('user', text), turnOf('assistant', answer)),
  fc.tuple(
    turnOf('user', text),
    call.map((each) => ({ role: 'assistant', content: '', tool_calls: [each] })),
    turnOf('tool', text),
  ),
);
const pairs = fc.record({
  prompt: fc.oneof(
    text,
    fc
      .tuple(
        fc.array(fc.oneof(turnOf('system', text), turnOf('developer', text)), { maxLength: 1 }),
        fc.array(exchange, { maxLength: 2 }),
        turnOf('user', text),
      )
      .map((parts) => parts.flat(2)),
  ),
  tools: usually(undefined, ...WORDS.map((name) => [{ type: 'function', function: { name } }])),
  response: answer,
});

const count = (within, each) => within.split(each).length - 1;

it('loses no text, and scores nothing but the response and the end of its turn, without saying so', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'templates-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(new URL('../../../../test/checkpoints/gpt2', import.meta.url), folder, { recursive: true });
  const seen = { lost: 0, added: 0, clean: 0 };

  const property = fc.asyncProperty(habits, fc.array(pairs, { minLength: 6, maxLength: 6 }), async (habit, some) => {
    writeFileSync(join(folder, 'chat_template.jinja'), templateOf(habit));
    const tokenizer = await (await openCheckpoint(folder)).loadTokenizer();
    for (const pair of some) {
      const { ids, responseStart, warning = '' } = tokenizer.encode(pair);
      const [head, span] = [ids.slice(0, responseStart), ids.slice(responseStart)].map((half) =>
        tokenizer.decode([...half]),
      );
      // The generation prompt may supply the tag that opens the reasoning.
      const response = head.endsWith('<think>') ? pair.response.replace(/^<think>/, '') : pair.response;
      expect(span).toContain(response);

      const given = JSON.stringify([pair.prompt, pair.tools]);
      const isLost = WORDS.some((each) => count(head, each) < count(given, each));
      const isAdded = span.trim() !== `${response}<|end|>`;
      // A template that cuts text at a length may also be reported for a text that only just fits.
      if (isLost || habit.text !== 'text[:14]') expect(warning.includes('drops or changes'), warning).toBe(isLost);
      expect(warning.includes('template added'), warning).toBe(isAdded);
      seen[isLost ? 'lost' : isAdded ? 'added' : 'clean']++;
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 100 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});

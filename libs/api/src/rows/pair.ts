import { MAX_CHARACTERS, type Message, type Pair } from '@hallumetry/scoring';
import { fieldKey, findField, fromCell, isNumeric, isRow, lacks, type Row, valueOf } from '@hallumetry/tables';
import type { FieldOptions } from '../types.js';

// Errors here finish a sentence that starts with the row's place or the file's name.

/** Which of these fields hold the pair. With no response field, the prompt must be turns that end in the response. */
export function pairFields(names: string[], options: FieldOptions): { prompt: string; response?: string } {
  const { promptField, responseField, contextField, answerField } = options;
  const response = findField(names, responseField ?? 'response');
  const [first, second] = response ? ['prompt', 'messages'] : ['messages', 'prompt'];
  const prompt = promptField ? findField(names, promptField) : (findField(names, first) ?? findField(names, second));
  if (!response && (responseField || !prompt)) throw noResponse(names, options);
  if (!prompt) {
    throw new Error(
      lacks(promptField ?? 'prompt', names, '--prompt-field', /prompt|question|query|input|instruction|conversation/i),
    );
  }
  if (contextField && !findField(names, contextField)) {
    throw new Error(lacks(contextField, names, '--context-field', /context|knowledge|passage|document/i));
  }
  if (answerField && !findField(names, answerField)) throw new Error(lacks(answerField, names, '--answer-field'));
  return { prompt, response };
}

export function noResponse(names: string[], { responseField = 'response' }: FieldOptions): Error {
  return new Error(
    lacks(responseField, names, '--response-field', /response|answer|output|completion|reply|solution/i),
  );
}

/** The prompt and the response that a row holds. */
export function pairOf(row: Row, options: FieldOptions): Pair {
  const fields = pairFields(Object.keys(row), options);
  const mayBeJson = !fields.response || fieldKey(fields.prompt) === 'messages';
  const given = mayBeJson ? fromCell(row[fields.prompt]) : row[fields.prompt];
  const turns = Array.isArray(given) ? given.map(toMessage) : undefined;
  const lastReply = turns?.at(-1)?.role === 'assistant' ? turns.pop()!.content : undefined;

  if (!turns && fieldKey(fields.prompt) === 'messages') {
    throw new Error(`has "${fields.prompt}" that are not a JSON list of turns, each with a "role" and a "content".`);
  }
  if (!turns && !fields.response) throw noResponse(Object.keys(row), options);
  if (turns?.length === 0) throw new Error(`has no turn before the response in "${fields.prompt}".`);
  const response = fields.response ? textOf(row[fields.response] ?? lastReply ?? '', fields.response) : lastReply;
  if (response === undefined) throw new Error(`has no response: "${fields.prompt}" must end in an assistant's turn.`);
  if (response.trim() === '') throw new Error('has an empty response, so there is nothing to score.');

  const context = options.contextField ? contextOf(row, options.contextField) : '';
  const pair = { prompt: withContext(turns ?? textOf(given, fields.prompt), context), response };
  if (lengthOf(pair) > MAX_CHARACTERS) {
    throw new Error(
      `is past the limit of ${MAX_CHARACTERS.toLocaleString('en')} characters for a prompt and its response. Shorten it.`,
    );
  }
  return pair;
}

/** In characters. */
export function lengthOf({ prompt, response }: Pair): number {
  const parts = typeof prompt === 'string' ? [prompt] : prompt.map(({ content }) => content);
  return parts.reduce((total, { length }) => total + length, response.length);
}

export function textOf(value: unknown, field: string): string {
  if (typeof value === 'string' || typeof value === 'boolean' || isNumeric(value)) return String(value);
  throw new Error(`has ${value == null ? 'no value' : 'a list or an object'} in "${field}", where text is needed.`);
}

function toMessage(turn: unknown, index: number): Message {
  const role = isRow(turn) ? valueOf(turn, 'role') : undefined;
  if (!isRow(turn) || typeof role !== 'string') throw new Error(`has no "role" in turn ${index + 1}.`);
  const content = valueOf(turn, 'content');
  const parts = Array.isArray(content) ? content.map((part) => (isRow(part) ? part.text : part)) : [content];
  if (!parts.every((part) => typeof part === 'string')) {
    throw new Error(`has a "content" that is not text in turn ${index + 1}. Only text can be scored.`);
  }
  return { role: role.toLowerCase(), content: parts.join('') };
}

function contextOf(row: Row, field: string): string {
  const passages = [valueOf(row, field) ?? []].flat();
  return passages.map((passage) => textOf(passage, field)).join('\n\n');
}

function withContext(prompt: string | Message[], context: string): string | Message[] {
  if (context === '') return prompt;
  if (typeof prompt === 'string') return `${context}\n\n${prompt}`;
  const at = prompt.findLastIndex(({ role }) => role === 'user');
  if (at < 0) throw new Error("has no user's turn to put the context in.");
  return prompt.with(at, { role: 'user', content: `${context}\n\n${prompt[at].content}` });
}

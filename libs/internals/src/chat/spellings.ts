import { isSafeNumber, parse } from 'lossless-json';
import type { ToolCall } from '../conversation.js';
import type { Chat, Turn } from './chat.js';

// Templates disagree on how a chat is spelled. Each function here spells the same chat another way.
type Respell = (chat: Chat) => Chat;

const eachTurn =
  (change: (turn: Turn) => Turn): Respell =>
  (chat) => ({ ...chat, turns: chat.turns.map(change) });

const eachArguments = (change: (given: string | object) => string | object): Respell =>
  eachTurn((turn) => {
    const respell = (call: ToolCall): ToolCall => ({
      ...call,
      function: { ...call.function, arguments: change(call.function.arguments) },
    });
    return turn.tool_calls ? { ...turn, tool_calls: turn.tool_calls.map(respell) } : turn;
  });

const developerAsSystem = eachTurn((turn) => (turn.role === 'developer' ? { ...turn, role: 'system' } : turn));

const argumentsAsJson = eachArguments((given) => (typeof given === 'string' ? given : JSON.stringify(given)));

const argumentsAsObjects = eachArguments((given) => {
  try {
    // An id too long for a float keeps its digits, as text.
    const parseNumber = (text: string): unknown => (isSafeNumber(text, { approx: true }) ? Number(text) : text);
    const parsed = typeof given === 'string' ? parse(given, null, parseNumber) : given;
    return typeof parsed === 'object' && parsed !== null ? parsed : given;
  } catch {
    return given;
  }
});

const nullBesideCalls = eachTurn((turn) => (turn.tool_calls && !turn.content ? { ...turn, content: null } : turn));

const wrappedTools: Respell = (chat) => ({
  ...chat,
  tools: chat.tools?.map((tool) => ('function' in tool ? tool : { type: 'function', function: tool })),
});

/** The chat's distinct spellings, the likeliest first. */
function* spellings(chat: Chat, namesDeveloper: boolean): Generator<Chat> {
  const found = namesDeveloper ? [chat] : [developerAsSystem(chat)];
  yield found[0];
  const seen = new Set([JSON.stringify(found[0])]);
  const withOtherRole: Respell = (each) => (namesDeveloper ? developerAsSystem(each) : chat);
  for (const respell of [withOtherRole, argumentsAsObjects, argumentsAsJson, nullBesideCalls, wrappedTools]) {
    for (const other of found.map(respell)) {
      const key = JSON.stringify(other);
      if (seen.has(key)) continue;
      seen.add(key);
      found.push(other);
      yield other;
    }
  }
}

/** What `write` makes of the spelling that loses least. If it rejects every spelling, its first error is thrown. */
export function bestSpelling<Written extends { lost: string[] }>(
  chat: Chat,
  namesDeveloper: boolean,
  write: (spelling: Chat) => Written,
): Written {
  let best: Written | undefined;
  let rejection: unknown;
  for (const spelling of spellings(chat, namesDeveloper)) {
    try {
      const written = write(spelling);
      if (written.lost.length === 0) return written;
      if (!best || written.lost.length < best.lost.length) best = written;
    } catch (error) {
      rejection ??= error;
    }
  }
  if (!best) throw rejection;
  return best;
}

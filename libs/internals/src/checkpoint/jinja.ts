import { Template } from '@huggingface/jinja';
import { type JinjaValue, pythonText } from './python-text.js';

interface Node {
  type: string;
  value?: unknown;
  callee?: Node;
  object?: Node;
  property?: Node;
  args?: Node[];
  operand?: Node;
  filter?: Node;
  body?: Node[];
  alternate?: Node[];
}

const STRIPS = ['strip', 'lstrip', 'rstrip'];

/** Python's strip, lstrip and rstrip, given the characters to remove. */
function stripCharacters(method: string, text: string, characters: string | null): string {
  const isKept = (character: string): boolean => !(characters?.includes(character) ?? /\s/.test(character));
  const all = [...text];
  if (!all.some(isKept)) return '';
  const start = method === 'rstrip' ? 0 : all.findIndex(isKept);
  const end = method === 'lstrip' ? all.length : all.findLastIndex(isKept) + 1;
  return all.slice(start, end).join('');
}

const callOf = (name: string, ...args: Node[]): Node => ({
  type: 'CallExpression',
  callee: { type: 'Identifier', value: name },
  args,
});

/** The library ignores the argument of `text.strip(characters)`, so each such call is sent to `stripCharacters`. */
function redirectStrip(node: Node): void {
  const { type, callee, args } = node;
  const method = callee?.property?.value as string;
  if (type !== 'CallExpression' || !STRIPS.includes(method) || !args?.length) return;
  Object.assign(node, callOf('strip_characters', { type: 'StringLiteral', value: method }, callee!.object!, ...args));
}

/** The library prints a tool or a call's arguments as JSON, where Python prints a dictionary, and has no `| string` for them. */
function redirectPrinting(node: Node): void {
  // Inside a list, a value reaches the function with its type.
  const asText = (value: Node): Node => callOf('python_text', { type: 'ArrayLiteral', value: [value] });
  if (node.type === 'FilterExpression' && node.filter?.value === 'string') Object.assign(node, asText(node.operand!));
  for (const block of [node.body, node.alternate]) {
    block?.forEach((statement, at) => {
      if (statement.type === 'Identifier' || statement.type === 'MemberExpression') block[at] = asText(statement);
    });
  }
}

function redirectAll(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  for (const child of node instanceof Map ? [...node].flat() : Object.values(node)) redirectAll(child);
  redirectStrip(node as Node);
  redirectPrinting(node as Node);
}

const FUNCTIONS = { strip_characters: stripCharacters, python_text: ([value]: JinjaValue[]) => pythonText(value) };

/** Compiles a Jinja template to a function that renders it as Python's Jinja does. */
export function compileJinja(source: string): (variables: Record<string, unknown>) => string {
  // Python reads any line end as \n.
  const template = new Template(source.replace(/\r\n?/g, '\n'));
  redirectAll(template.parsed);
  return (variables) => template.render({ ...variables, ...FUNCTIONS });
}

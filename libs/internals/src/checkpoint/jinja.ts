import { Template } from '@huggingface/jinja';

interface Node {
  type: string;
  value?: unknown;
  callee?: Node;
  object?: Node;
  property?: Node;
  args?: Node[];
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

/** The library ignores the argument of `text.strip(characters)`, so each such call is sent to `stripCharacters`. */
function redirectStrips(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  for (const child of node instanceof Map ? [...node].flat() : Object.values(node)) redirectStrips(child);
  const { type, callee, args } = node as Node;
  const method = callee?.property?.value as string;
  if (type !== 'CallExpression' || !STRIPS.includes(method) || !args?.length) return;
  Object.assign(node, {
    callee: { type: 'Identifier', value: 'strip_characters' },
    args: [{ type: 'StringLiteral', value: method }, callee!.object, ...args],
  });
}

/** Compiles a Jinja template to a function that renders it as Python's Jinja does. */
export function compileJinja(source: string): (variables: Record<string, unknown>) => string {
  // Python reads any line end as \n.
  const template = new Template(source.replace(/\r\n?/g, '\n'));
  redirectStrips(template.parsed);
  return (variables) => template.render({ ...variables, strip_characters: stripCharacters });
}

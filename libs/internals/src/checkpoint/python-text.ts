/** A value inside the Jinja library. A list's `value` holds more of them, and a dictionary's is a map of them. */
export interface JinjaValue {
  type: string;
  value: unknown;
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escape(character: string): string {
  const code = character.codePointAt(0)!;
  const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(width, '0')}`;
}

function quoted(text: string): string {
  const escaped = text.replace(/(?! )[\\\p{C}\p{Z}]/gu, escape);
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

function repr(item: JinjaValue): string {
  return typeof item.value === 'string' ? quoted(item.value) : pythonText(item);
}

/** Python's `str`. */
export function pythonText(item: JinjaValue): string {
  const { type, value } = item;
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value instanceof Map) return `{${[...value].map(([key, each]) => `${quoted(key)}: ${repr(each)}`).join(', ')}}`;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (type === 'NullValue') return 'None';
  return type === 'UndefinedValue' ? '' : item.toString();
}

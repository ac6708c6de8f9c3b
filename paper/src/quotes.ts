// Results quoted in Markdown. docs/notebooks.md describes the marks.
import { existsSync, readFileSync } from 'node:fs';
import { escapeMarkdown } from '@hallumetry/charts';
import { parse } from 'csv-parse/sync';

/** From a path as it is quoted, relative to the checkout, to the file. */
export type Locate = (path: string) => string;

const CODE = /```[\s\S]*?```|`[^`\n]*`/;
const SPAN = /(?<open><span data-from="(?<source>[^"]*)"(?: data-digits="(?<digits>\d)")?>)(?<typed>[\s\S]*?)<\/span>/;
const BLOCK = /<!-- from (?<file>\S+) -->[\s\S]*?<!-- end -->/;
const MATHS = /\$\$[\s\S]*?\$\$|\$[^$\n]+\$/;
const ADDRESS = /\]\([^)]*\)|https?:\S+/;
const RESULT =
  /(?<![\w.]|[a-z]-)(?:\d+(?:\.\d+)?(?: ?%| points)|\d+\.\d+ ?(?:times|[x×](?!\w)|[GM]B)|[01]\.\d+(?!\w|\.\d))/i;

/** Chance, and the level of every interval. */
const CONVENTIONS = ['0.5', '95%'];

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}

function read(path: string, locate: Locate): string {
  if (!existsSync(locate(path))) throw new Error('there is no such file');
  return readFileSync(locate(path), 'utf8');
}

function csvValue(text: string, query: string, column: string): unknown {
  const conditions = [...new URLSearchParams(query)];
  const rows = parse<Record<string, string>>(text, { columns: true }).filter((row) =>
    conditions.every(([name, value]) => row[name] === value),
  );
  if (rows.length !== 1) throw new Error(`${rows.length} rows match, and one must`);
  const value = rows[0][column];
  return value && Number.isFinite(Number(value)) ? Number(value) : value;
}

function jsonValue(text: string, key: string): unknown {
  const record = JSON.parse(text);
  return record[key] ?? key.split('.').reduce((value, part) => value?.[part], record);
}

function spanText({ source, digits, typed }: Record<string, string>, locate: Locate): string {
  const [location, key] = source.split('#');
  const [path, query] = location.split('?');
  const text = read(path, locate);
  if (key === undefined) {
    const whole = new RegExp(`(?<![\\d.])${typed.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '\\s+')}(?!\\.?\\d)`);
    if (!whole.test(text)) throw new Error(`it does not say "${typed}"`);
    return typed;
  }
  const value = path.endsWith('.csv') ? csvValue(text, query, key) : jsonValue(text, key);
  if (value === undefined || value === '' || typeof value === 'object') throw new Error(`"${key}" has no single value`);
  if (typeof value !== 'number') return escapeMarkdown(String(value));
  return value.toFixed(Number(digits ?? (Number.isInteger(value) ? 0 : 2)));
}

/** Keeps Prettier from a quoted file, which it would change and the next fill would change back. */
const unformatted = (text: string): string => `<!-- prettier-ignore-start -->\n${text}\n<!-- prettier-ignore-end -->`;

/** Brings every marked span and block up to date. A value that cannot be found becomes "?", and is a problem. */
export function fillQuotes(markdown: string, locate: Locate): { text: string; problems: string[] } {
  const problems: string[] = [];
  const text = markdown.replace(anyOf(CODE, SPAN, BLOCK), (match, ...rest) => {
    const groups: Record<string, string> = rest.at(-1);
    const { open, source, file } = groups;
    try {
      if (file) return `<!-- from ${file} -->\n${unformatted(read(file, locate))}\n<!-- end -->`;
      return open ? `${open}${spanText(groups, locate)}</span>` : match;
    } catch (error) {
      problems.push(`${source ?? file}: ${(error as Error).message}`);
      if (file) return `<!-- from ${file} -->\n<!-- end -->`;
      return source.includes('#') ? `${open}?</span>` : match;
    }
  });
  return { text, problems };
}

/** Numbers that look like results, yet stand outside every mark. */
export function uncheckedNumbers(markdown: string): string[] {
  const prose = markdown.replace(anyOf(CODE, SPAN, BLOCK, MATHS, ADDRESS), ' ');
  return (prose.match(new RegExp(RESULT, 'gi')) ?? []).filter((number) => !CONVENTIONS.includes(number));
}

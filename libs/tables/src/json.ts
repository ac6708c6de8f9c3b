import { isLosslessNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { pythonToJson } from './python-literal.js';
import type { Row } from './types.js';

/** A number, unless it would then be written another way, as a 64-bit id or `1.0` would. */
export function parseNumber(text: string): number | LosslessNumber {
  const value = Number(text);
  return String(value) === text ? value : new LosslessNumber(text);
}

/** Python's `json` writes these, and JSON has none of them. 1e999 is valid, and overflows to infinity where it is read. */
const NON_FINITE: Record<string, string> = { NaN: 'null', Infinity: '1e999' };
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|Infinity/gs;

export function parseJson(text: string): unknown {
  const finite = /NaN|Infinity/.test(text)
    ? text.replace(STRING_OR_NON_FINITE, (token) => NON_FINITE[token] ?? token)
    : text;
  return parse(finite, null, { parseNumber });
}

export function toJson(value: unknown): string {
  return stringify(value)!;
}

export function isNumeric(value: unknown): value is number | bigint | LosslessNumber {
  return typeof value === 'number' || typeof value === 'bigint' || isLosslessNumber(value);
}

export function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isNumeric(value);
}

/** A list or an object, which a cell holds as JSON or as pandas prints it. Anything else is returned as it is. */
export function fromCell(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseJson(value);
  } catch {
    try {
      return parseJson(pythonToJson(value));
    } catch {
      return value;
    }
  }
}

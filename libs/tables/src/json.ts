import { isLosslessNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import type { Row } from './types.js';

/** A number, unless it would then be written another way, as a 64-bit id or `1.0` would. */
export function parseNumber(text: string): number | LosslessNumber {
  const value = Number(text);
  return String(value) === text ? value : new LosslessNumber(text);
}

export function parseJson(text: string): unknown {
  return parse(text, null, { parseNumber });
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

/** A list or an object, which a spreadsheet's cell holds as JSON. Anything else is returned as it is. */
export function fromCell(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}

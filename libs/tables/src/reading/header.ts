import { parse } from 'csv-parse/sync';
import { greatest } from 'd3-array';
import { fieldKey } from '../fields.js';

export interface Header {
  delimiter: string;
  /** Whether a space follows each delimiter, as in `a, b`. */
  padded: boolean;
  /** The number of lines above it. */
  offset: number;
  cells: string[];
}

const DELIMITERS = [',', '\t', ';', '|'];

/** A header is looked for in this many lines. */
const SEARCHED_LINES = 50;

/**
 * The line and delimiter that give the most expected names, else the most cells. The first of equals wins.
 * This passes over titles, comments and Excel's `sep=;`.
 */
export function findHeader(head: string, expected: string[]): Header | undefined {
  const keys = new Set(expected.map(fieldKey));
  const candidates = head.split(/\r\n?|\n/, SEARCHED_LINES).flatMap((line, offset) =>
    DELIMITERS.map((delimiter) => {
      const padded = line.includes(delimiter) && line.split(delimiter).every((cell, i) => i === 0 || cell[0] === ' ');
      return { delimiter, padded, offset, cells: cellsOf(line, delimiter, padded) };
    }),
  );
  const known = ({ cells }: Header): number => new Set(cells.map(fieldKey).filter((key) => keys.has(key))).size;
  const filled = ({ cells }: Header): number => cells.filter((cell) => cell.trim() !== '').length;
  const best = greatest(candidates, known)!;
  if (known(best) > 0)
    return greatest(
      candidates.filter((header) => known(header) === known(best)),
      (header) => Math.min(filled(header), 2),
    );
  return candidates.find((header) => filled(header) > 1) ?? candidates.find(filled);
}

function cellsOf(line: string, delimiter: string, trim: boolean): string[] {
  return parse(line, { delimiter, trim, relax_quotes: true, skip_records_with_error: true })[0] ?? [];
}

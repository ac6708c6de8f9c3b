import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { isNumeric, toJson } from '../json.js';
import { parseLayers } from '../layers.js';
import type { Row, ScoredWith } from '../types.js';
import { guard } from './formula-guard.js';
import type { Rows } from './json-lines.js';
import { mergeColumns, spool } from './spool.js';

/** CSV or TSV for a spreadsheet: UTF-8 with a byte-order mark, one column for each layer, and no formulas. */
export async function writeDelimited(rows: Rows, file: string, delimiter: string): Promise<void> {
  const columns: string[] = [];
  async function* records(spooled: AsyncIterable<Row>): AsyncGenerator<string[]> {
    yield columns.map(guard);
    for await (const row of spooled) {
      const cells = new Map(Object.entries(spreadLayers(row)));
      yield columns.map((name) => toCell(cells.get(name)));
    }
  }
  await spool(
    rows,
    file,
    (row) => mergeColumns(columns, spreadLayers(row)),
    // A spreadsheet may split at another delimiter than ours, so cells that hold one are quoted too.
    (spooled) =>
      pipeline(records(spooled), stringify({ delimiter, bom: true, quoted_match: /[,;\t\r\n]/ }), (text) =>
        writeFile(file, text),
      ),
  );
}

function spreadLayers(row: Row): Row {
  const { fields = [], layers } = (row.scored_with ?? {}) as Partial<ScoredWith>;
  return Object.fromEntries(
    Object.entries(row).flatMap(([name, value]) =>
      fields.includes(name) && Array.isArray(value)
        ? parseLayers(layers!).map((layer, at) => [`${name}_${layer}`, value[at]])
        : [[name, value]],
    ),
  );
}

function toCell(value: unknown): string {
  if (typeof value === 'string') return guard(value);
  return value == null ? '' : isNumeric(value) ? String(value) : toJson(value);
}

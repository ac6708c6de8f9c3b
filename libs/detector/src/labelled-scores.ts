import { isDeepStrictEqual } from 'node:util';
import { type Setup, UsageError } from '@hallumetry/formats';
import { displayName, findField, lacks, readEntries, type Source, valueOf } from '@hallumetry/tables';
import { type Column, columnsOf, valuesOf } from './columns.js';
import { groupOf, promptOf } from './groups.js';
import { isUnlabelled, labelText } from './labels.js';
import { numberOf, scoredWithOf, withLowerCaseNames } from './scored-row.js';
import { sharedSetup } from './shared-setup.js';
import type { CalibrateOptions } from './types.js';

/** The most labelled rows that a detector is calibrated on: their scores are all held in memory. */
const MAX_CALIBRATION_ROWS = 100_000;

export interface LabelledRow {
  label: string;
  /** Undefined if no group was asked for and the row's prompt is not known. */
  group: string | undefined;
  tokens: number;
  characters: number;
  /** [column]; null where the score is undefined. */
  values: (number | null)[];
}

/** The rows of a scored file that have scores and a label. */
export interface LabelledScores {
  setup: Setup;
  columns: Column[];
  rows: LabelledRow[];
  /** How many rows were left out for an error. */
  failed: number;
  /** What each row that was left out has in place of a label. */
  unlabelled: string[];
}

export async function readLabelledScores(source: Source, options: CalibrateOptions): Promise<LabelledScores> {
  const name = typeof source === 'string' ? displayName(source) : 'The table';
  const { label: field, group, signal } = options;
  const table = { rows: [] as LabelledRow[], failed: 0, unlabelled: [] as string[] };
  let first: { place: string; setup: Setup; fields: string[]; layers: string; columns: Column[] } | undefined;
  let unlabelledNames: string[] | undefined;

  for await (const read of readEntries(source, { expected: [field, 'scored_with'], check: () => {} }, options)) {
    signal?.throwIfAborted();
    const entry = withLowerCaseNames(read);
    const { row, place } = entry;
    try {
      const scoredWith = scoredWithOf(entry);
      const label = labelText(valueOf(row, field));
      if (!scoredWith) table.failed++;
      else if (isUnlabelled(label, options)) {
        table.unlabelled.push(label);
        unlabelledNames ??= Object.keys(row);
      } else {
        const { fields, layers, characters, promptDigest, ...setup } = scoredWith;
        first ??= { place, setup, fields, layers, columns: columnsOf(row, scoredWith) };
        const shared = sharedSetup(first.setup, setup);
        if (!shared || !isDeepStrictEqual([fields, layers], [first.fields, first.layers])) {
          throw new Error(
            `was scored with another model or other options than ${first.place}. Score all rows the same way.`,
          );
        }
        first.setup = shared;
        if (table.rows.length === MAX_CALIBRATION_ROWS) {
          throw new Error(
            `is past the limit of ${MAX_CALIBRATION_ROWS.toLocaleString('en')} labelled rows. Calibrate on a sample.`,
          );
        }
        table.rows.push({
          label,
          group: group ? groupOf(row, group) : (promptDigest ?? promptOf(row)),
          tokens: numberOf(row.tokens, 'tokens'),
          characters,
          values: valuesOf(row, first.columns),
        });
      }
    } catch (error) {
      (error as Error).message = `${name}: ${place} ${(error as Error).message}`;
      throw error;
    }
  }

  if (first) return { ...table, setup: first.setup, columns: first.columns };
  if (unlabelledNames && !findField(unlabelledNames, field)) {
    throw new UsageError(`${name} ${lacks(field, unlabelledNames, '--label', /label|halluc|correct|wrong/i)}`);
  }
  throw new Error(`${name} has no row with both scores and a "${field}". Label some rows and score them.`);
}

import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { fromCell, isRow, toJson } from '../json.js';
import { parseLayers } from '../layers.js';
import { MAX_CALIBRATION_ROWS } from '../limits.js';
import type { Entry } from '../reading/entry.js';
import { readEntries } from '../reading/read-entries.js';
import { displayName } from '../reading/text.js';
import { findField, lacks, valueOf } from '../rows/fields.js';
import type { CalibrateOptions, Row, ScoreName, Setup, Source } from '../types.js';
import { UsageError } from '../usage-error.js';
import { labelText } from './labels.js';
import { SCORE_NAMES, setupSchema } from './stored.js';

/** One score at one layer, for each row; NaN where it is undefined. */
export interface ScoreColumn {
  score: ScoreName;
  layer: number | null;
  values: number[];
}

/** The rows of a scored file that have scores and a label. */
export interface LabelledScores {
  setup: Setup;
  columns: ScoreColumn[];
  /** Two measures of length: the span's tokens and the response's characters. */
  lengths: [number[], number[]];
  labels: string[];
  groups: string[];
  /** How many rows were left out. */
  failed: number;
  unlabelled: number;
}

const scoredWithSchema = setupSchema.extend({
  fields: z.array(z.string()),
  layers: z.string(),
  characters: z.number(),
});

export async function readLabelledScores(source: Source, options: CalibrateOptions): Promise<LabelledScores> {
  const name = typeof source === 'string' ? displayName(source) : 'The table';
  const { label, group, signal } = options;
  const table = {
    columns: [] as ScoreColumn[],
    lengths: [[], []] as [number[], number[]],
    labels: [] as string[],
    groups: [] as string[],
    failed: 0,
    unlabelled: 0,
  };
  let first: { place: string; setup: Setup; fields: string[]; layers: string } | undefined;
  let unlabelledNames: string[] | undefined;

  for await (const entry of readEntries(source, { expected: [label, 'scored_with'], check: () => {} }, options)) {
    signal?.throwIfAborted();
    const { row, place } = entry;
    try {
      const scoredWith = scoredWithOf(entry);
      const text = labelText(valueOf(row, label));
      if (!scoredWith) table.failed++;
      else if (text === '') {
        table.unlabelled++;
        unlabelledNames ??= Object.keys(row);
      } else {
        const { fields, layers, characters, ...setup } = scoredWith;
        if (!first) table.columns = emptyColumns(fields, layers);
        first ??= { place, setup, fields, layers };
        if (!isDeepStrictEqual({ place: first.place, setup, fields, layers }, first)) {
          throw new Error(
            `was scored with another model or other options than ${first.place}. Score all rows the same way.`,
          );
        }
        if (table.labels.push(text) > MAX_CALIBRATION_ROWS) {
          throw new Error(
            `is past the limit of ${MAX_CALIBRATION_ROWS.toLocaleString('en')} labelled rows. Calibrate on a sample.`,
          );
        }
        table.groups.push(group ? groupOf(row, group) : place);
        table.lengths[0].push(numberOf(row.tokens, 'tokens'));
        table.lengths[1].push(characters);
        const held = parseLayers(layers);
        for (const column of table.columns) column.values.push(scoreOf(row, column, held));
      }
    } catch (error) {
      (error as Error).message = `${name}: ${place} ${(error as Error).message}`;
      throw error;
    }
  }

  if (first) return { ...table, setup: first.setup };
  if (unlabelledNames && !findField(unlabelledNames, label)) {
    throw new UsageError(`${name} ${lacks(label, unlabelledNames, '--label', /label|halluc|correct|wrong/i)}`);
  }
  throw new Error(`${name} has no row with both scores and a "${label}". Label some rows and score them.`);
}

/** Undefined for a row that failed. */
function scoredWithOf({ row, error }: Entry): z.infer<typeof scoredWithSchema> | undefined {
  if (error) throw new Error(error);
  const stored = fromCell(row.scored_with);
  if (isRow(stored) && Number(stored.format) > 1) {
    throw new Error(`has scores of format ${stored.format}, and this version reads format 1. Update hallumetry.`);
  }
  if (isRow(stored) && row.error) return undefined;
  // Parquet's whole numbers come back as bigints.
  const { data } = scoredWithSchema.safeParse(JSON.parse(toJson(stored ?? null)));
  if (data) return data;
  throw new Error(
    'has no "scored_with" that says how it was scored. Calibrate on the output of hallumetry score, with that field kept.',
  );
}

function emptyColumns(fields: string[], layers: string): ScoreColumn[] {
  return SCORE_NAMES.filter((score) => fields.includes(score)).flatMap((score) =>
    (score.startsWith('nll') ? [null] : parseLayers(layers)).map((layer) => ({ score, layer, values: [] })),
  );
}

function groupOf(row: Row, field: string): string {
  const names = Object.keys(row);
  if (!findField(names, field)) throw new UsageError(lacks(field, names, '--group', /question|prompt|group|id$/i));
  const value = valueOf(row, field) ?? '';
  if (value === '') throw new Error(`has an empty "${field}". Give each row a group.`);
  return typeof value === 'string' ? value : toJson(value);
}

function scoreOf(row: Row, { score, layer }: ScoreColumn, layers: number[]): number {
  const held = row[score];
  if (Array.isArray(held) && held.length !== layers.length) {
    throw new Error(`has ${held.length} values of "${score}" for ${layers.length} layers. Score it again.`);
  }
  const field = layer === null || held !== undefined ? score : `${score}_${layer}`;
  const value = Array.isArray(held) ? held[layers.indexOf(layer!)] : row[field];
  return value == null || value === '' ? NaN : numberOf(value, field);
}

/** No score is written with thousands separators, so a comma is a spreadsheet's decimal comma. */
function numberOf(value: unknown, field: string): number {
  const number = Number(String(value).replace(',', '.') || NaN);
  if (!Number.isFinite(number))
    throw new Error(`has "${value ?? ''}" in "${field}", where a number is needed. Score it again.`);
  return number;
}

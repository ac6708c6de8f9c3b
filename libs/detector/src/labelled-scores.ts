import { isDeepStrictEqual } from 'node:util';
import {
  parseLayers,
  SCORED_WITH_FORMAT,
  type Setup,
  setupSchema,
  UsageError,
  withFormat1Rendering,
} from '@hallumetry/formats';
import { hasLayers, SCORE_NAMES, type ScoreName } from '@hallumetry/measures';
import {
  displayName,
  type Entry,
  findField,
  fromCell,
  isRow,
  lacks,
  readEntries,
  type Row,
  type Source,
  toJson,
  valueOf,
} from '@hallumetry/tables';
import * as z from 'zod';
import { labelText } from './labels.js';
import type { CalibrateOptions } from './types.js';

/** The most labelled rows that a detector is calibrated on: their scores are all held in memory. */
const MAX_CALIBRATION_ROWS = 100_000;

/** One score at one layer, for each row; null where it is undefined. */
export interface ScoreColumn {
  score: ScoreName;
  layer: number | null;
  values: (number | null)[];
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
  if (isRow(stored) && Number(stored.format) > SCORED_WITH_FORMAT) {
    throw new Error(
      `has scores of format ${stored.format}, and this version reads up to ${SCORED_WITH_FORMAT}. Update hallumetry.`,
    );
  }
  if (isRow(stored) && row.error) return undefined;
  // Parquet's whole numbers come back as bigints.
  const plain = JSON.parse(toJson(stored ?? null));
  const { data } = scoredWithSchema.safeParse(plain?.format === 1 ? withFormat1Rendering(plain) : plain);
  if (data) return data;
  throw new Error(
    'has no "scored_with" that says how it was scored. Calibrate on the output of hallumetry score, with that field kept.',
  );
}

function emptyColumns(fields: string[], layers: string): ScoreColumn[] {
  return SCORE_NAMES.filter((score) => fields.includes(score)).flatMap((score) =>
    (hasLayers(score) ? parseLayers(layers) : [null]).map((layer) => ({ score, layer, values: [] })),
  );
}

function groupOf(row: Row, field: string): string {
  const names = Object.keys(row);
  if (!findField(names, field)) throw new UsageError(lacks(field, names, '--group', /question|prompt|group|id$/i));
  const value = valueOf(row, field) ?? '';
  if (value === '') throw new Error(`has an empty "${field}". Give each row a group.`);
  return typeof value === 'string' ? value : toJson(value);
}

function scoreOf(row: Row, { score, layer }: ScoreColumn, layers: number[]): number | null {
  const held = row[score];
  if (Array.isArray(held) && held.length !== layers.length) {
    throw new Error(`has ${held.length} values of "${score}" for ${layers.length} layers. Score it again.`);
  }
  const field = layer === null || held !== undefined ? score : `${score}_${layer}`;
  const value = Array.isArray(held) ? held[layers.indexOf(layer!)] : row[field];
  return value == null || value === '' ? null : numberOf(value, field);
}

/** No score is written with thousands separators, so a comma is a spreadsheet's decimal comma. */
function numberOf(value: unknown, field: string): number {
  const number = Number(String(value).replace(',', '.') || NaN);
  if (!Number.isFinite(number))
    throw new Error(`has "${value ?? ''}" in "${field}", where a number is needed. Score it again.`);
  return number;
}

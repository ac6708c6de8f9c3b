import { readFileSync } from 'node:fs';
import type { HallucinationType, Level } from '@hallumetry/dataset';
import { parse } from 'csv-parse/sync';
import type { Pool } from './contrast.js';
import type { Geometric } from './measures.js';

/** A cell of the paper's table. */
export interface PaperRow {
  domain: Pool;
  statistic: Geometric;
  type: HallucinationType;
  level: Level;
  auroc: number;
  /** Null where the paper prints a dash, which reportedly means that several layers tie. */
  layer: number | null;
}

/** From third-party summaries of the paper, not from its authors' talk. The AUROCs are on `all`, incorrectness level 1. */
export const REPORTED = {
  model: 'Llama-3.1-8B-Instruct',
  layers: 32,
  rawHs: 0.56,
  normalizedHs: 0.96,
  /** Of a second statistic, which the summaries do not name. */
  rawOther: 0.55,
  normalizedOther: 0.89,
} as const;

/** The paper's AUROC table, as its authors' talk shows it. */
export function paperTable(): PaperRow[] {
  const text = readFileSync(new URL('../../../data/paper/auroc.csv', import.meta.url));
  return parse<Record<keyof PaperRow, string>>(text, { columns: true }).map(
    (row) =>
      ({
        ...row,
        level: Number(row.level),
        auroc: Number(row.auroc),
        layer: row.layer === '' ? null : Number(row.layer),
      }) as PaperRow,
  );
}

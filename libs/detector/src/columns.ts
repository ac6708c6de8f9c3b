import { parseLayers } from '@hallumetry/formats';
import { hasHeads, hasLayers, SCORE_NAMES, type ScoreName } from '@hallumetry/measures';
import { fromCell, type Row } from '@hallumetry/tables';
import { groups, range } from 'd3-array';
import { isMissing } from './missing.js';
import { numberOf } from './scored-row.js';

/** One score at one layer and head, if it has them. */
export interface Column {
  score: ScoreName;
  layer: number | null;
  head?: number;
}

/** As a spreadsheet names it, such as `hs_12`. */
const fieldOf = ({ score, layer, head }: Column): string => [score, layer ?? [], head ?? []].flat().join('_');

/** Every column that a scored row holds. */
export function columnsOf(row: Row, { fields, layers }: { fields: string[]; layers: string }): Column[] {
  const held = parseLayers(layers);
  return SCORE_NAMES.filter((score) => fields.includes(score)).flatMap((score): Column[] => {
    if (!hasLayers(score)) return [{ score, layer: null }];
    if (!hasHeads(score)) return held.map((layer) => ({ score, layer }));
    const heads = range(countHeads(row, score, held[0]));
    return held.flatMap((layer) => heads.map((head) => ({ score, layer, head })));
  });
}

function countHeads(row: Row, score: ScoreName, layer: number): number {
  const [first] = [fromCell(row[score])].flat();
  if (Array.isArray(first)) return first.length;
  return Object.keys(row).filter((name) => name.startsWith(`${score}_${layer}_`)).length;
}

/** A row's value in each column, from a score's list or from a spreadsheet's field for each. */
export function valuesOf(row: Row, columns: Column[]): (number | null)[] {
  const read = (value: unknown, field: string): number | null => (isMissing(value) ? null : numberOf(value, field));
  return groups(columns, ({ score }) => score).flatMap(([score, own]) => {
    if (!hasLayers(score) || isMissing(row[score])) return own.map(fieldOf).map((field) => read(row[field], field));
    const values = [fromCell(row[score])].flat(2);
    if (values.length !== own.length) {
      const parts = hasHeads(score) ? 'heads' : 'layers';
      throw new Error(`has ${values.length} values of "${score}" for ${own.length} ${parts}. Score it again.`);
    }
    return values.map((value) => read(value, score));
  });
}

import { type Normalization, UsageError } from '@hallumetry/formats';
import { offsets, perturbText, STANDARD_OFFSETS } from '@hallumetry/normalization';
import type { Pair } from '@hallumetry/scoring';
import { type Entry, fieldKey, fromCell, type Row, valueOf } from '@hallumetry/tables';
import type { FieldOptions, ModelOptions } from '../types.js';
import { pairOf, textOf } from './pair.js';

/** The most neighbours that a response may have. */
const MAX_PERTURBATIONS = 100;

/** What a row asks of the model. */
export interface Task {
  row: Row;
  place: string;
  /** The row's own pair and then its neighbours; none if there is an error. */
  pairs: Pair[];
  warnings: string[];
  error?: string;
}

export function normalizationOf({ offsets = STANDARD_OFFSETS, everyOccurrence = false }: ModelOptions): Normalization {
  const steps = [...new Set(offsets)].sort((a, b) => a - b);
  const isStep = (step: number): boolean => step !== 0 && Math.abs(step) < 1e9 && Number(step.toFixed(6)) === step;
  if (steps.length < 2 || steps.length > MAX_PERTURBATIONS || !steps.every(isStep)) {
    throw new UsageError(
      `--offsets needs 2 to ${MAX_PERTURBATIONS} different numbers other than 0, each below a billion and with at most six decimals, as in --offsets=-2,-1,1,2.`,
    );
  }
  return { offsets: steps, everyOccurrence };
}

export function taskOf(entry: Entry, fields: FieldOptions, normalization: Normalization | null): Task {
  const place = entry.place[0].toUpperCase() + entry.place.slice(1);
  const task = { row: entry.row, place, pairs: [], warnings: entry.warning ? [`${place} ${entry.warning}`] : [] };
  if (entry.error) return { ...task, error: `${place} ${entry.error}` };
  try {
    const row = entry.spreadsheet ? withPlainLineEnds(entry.row) : entry.row;
    const pair = pairOf(row, fields, task.warnings);
    if (pair.prompt === '') task.warnings.push('The prompt is empty.');
    const neighbours = normalization ? neighboursOf(row, pair.response, fields, normalization, task.warnings) : [];
    return { ...task, pairs: [pair, ...neighbours.map((response) => ({ ...pair, response }))] };
  } catch (error) {
    return { ...task, error: `${place} ${(error as Error).message}` };
  }
}

function withPlainLineEnds(row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, String(cell).replace(/\r\n?/g, '\n')]));
}

function neighboursOf(
  row: Row,
  response: string,
  fields: FieldOptions,
  normalization: Normalization,
  warnings: string[],
): string[] {
  const { answerField = 'answer', responseField = 'response' } = fields;
  try {
    const answer = fieldKey(answerField) === fieldKey(responseField) ? undefined : valueOf(row, answerField);
    const { responses, warning } = perturbText(response, {
      answer: answer === undefined ? undefined : textOf(answer, answerField),
      perturbations: perturbationsOf(row),
      everyOccurrence: normalization.everyOccurrence,
      distribution: offsets(normalization.offsets),
    });
    if (warning) warnings.push(warning);
    else if (responses.length < 2) throw new Error('has fewer than two perturbations, and a z-score needs two.');
    return responses.length < 2 ? [] : responses;
  } catch (error) {
    warnings.push(`The row ${(error as Error).message}`);
    return [];
  }
}

function perturbationsOf(row: Row): string[] | undefined {
  const list = fromCell(valueOf(row, 'perturbations') ?? '');
  if (list === '') return undefined;
  if (!Array.isArray(list) || list.length > MAX_PERTURBATIONS) {
    throw new Error(
      `needs "perturbations" as a JSON list of at most ${MAX_PERTURBATIONS} items, as in ["Lyon", "Nice"].`,
    );
  }
  return list.map((item) => textOf(item, 'perturbations'));
}

import { option, UsageError } from '@hallumetry/messages';
import type { FieldNames, Normalization } from '@hallumetry/setup';
import { HIDDEN_STATE, needsAnswer, type Span, type StatisticName } from '@hallumetry/measures';
import { type Answered, offsets, perturbAnswer, type Perturbed, STANDARD_OFFSETS } from '@hallumetry/normalization';
import type { Pair } from '@hallumetry/scoring';
import { type Entry, fieldKey, findField, fromCell, type Row, valueOf } from '@hallumetry/files';
import type { FieldRules } from './fields.js';
import { type ByText, otherTexts } from './other-texts.js';
import { pairOf } from './pair.js';
import { textOf } from './prompt.js';
import { passagesIn } from './passages.js';
import { type Grounded, groundedIn, numbered } from './sentences/grounding.js';
import { parted } from './sentences/sentences.js';
import { fieldNamesOf } from './side-fields.js';

/** The most neighbours that a response may have. */
const MAX_PERTURBATIONS = 100;

/** What a row asks of the model. */
export interface Task {
  row: Row;
  place: string;
  /** The row's own pair and then its neighbours; none if there is an error. */
  pairs: Pair[];
  others?: ByText<Pair>;
  /** If the row is judged against its context. */
  grounded?: Grounded;
  /** The fields that were read; absent if there is an error. */
  fieldNames?: FieldNames;
  warnings: string[];
  error?: string;
}

export function normalizationOf(offsets: readonly number[] = STANDARD_OFFSETS, everyOccurrence = false): Normalization {
  const steps = [...new Set(offsets)].sort((a, b) => a - b);
  const isStep = (step: number): boolean => step !== 0 && Math.abs(step) < 1e9 && Number(step.toFixed(6)) === step;
  if (steps.length < 2 || steps.length > MAX_PERTURBATIONS || !steps.every(isStep)) {
    throw new UsageError(
      `${option('offsets')} needs 2 to ${MAX_PERTURBATIONS} different numbers other than 0, each below a billion and with at most six decimals, such as -2, -1, 1 and 2.`,
    );
  }
  return { offsets: steps, everyOccurrence };
}

/** Every text that a task needs scored: its pairs, the one that is read by word, and then its other texts. */
export function textsOf({ pairs, grounded, others = {} }: Task): Pair[] {
  return [...pairs, ...(grounded ? [grounded.byWord] : []), ...Object.values(others).flat()];
}

/** What decides a row's texts. */
export interface Asked {
  fields: FieldRules;
  normalization?: Normalization | null;
  span?: Span;
  statistics?: readonly StatisticName[];
  bySentence?: boolean;
  /** Has a row with a context judged against it, with these statistics in place of the others. */
  grounding?: { statistics: readonly StatisticName[]; along?: Pair['along'] };
}

export function taskOf(entry: Entry, asked: Asked): Task {
  const { normalization = null, span, bySentence } = asked;
  const place = entry.place[0].toUpperCase() + entry.place.slice(1);
  const task = { row: entry.row, place, pairs: [], warnings: entry.warning ? [`${place} ${entry.warning}`] : [] };
  if (entry.error) return { ...task, error: `${place} ${entry.error}` };
  try {
    const row = entry.spreadsheet ? withPlainLineEnds(entry.row) : entry.row;
    const fields = fieldNamesOf(row, asked.fields, task.warnings);
    const written = pairOf(row, fields, task.warnings);
    const grounded = asked.grounding && groundedOf(row, fields, written, asked.grounding.along);
    const pair = grounded?.pair ?? written;
    const statistics = (grounded ? asked.grounding!.statistics : asked.statistics) ?? [];
    if (pair.prompt === '') task.warnings.push('The prompt is empty.');
    const perturb = (): Perturbed => perturbedOf(row, pair.response, fields, normalization);
    const own = needsAnswer(span) ? { ...pair, answerAt: answerOf(perturb(), !normalization, task.warnings) } : pair;
    const neighbours = normalization ? neighboursOf(perturb, task.warnings) : [];
    const around = neighbours.map(({ response, answerAt }) => ({
      ...own,
      response,
      answerAt: own.answerAt && answerAt,
    }));
    const others = otherTexts(statistics, pair, () => pairOf(row, { ...fields, context: null }));
    // Only a pair with marks keeps its states.
    const marked = bySentence && !grounded ? parted(pair.response).sentences : [];
    const first = statistics.includes(HIDDEN_STATE) ? { ...own, marked } : own;
    return { ...task, pairs: [first, ...around], others, grounded, fieldNames: fields };
  } catch (error) {
    // What the user must be asked stops the run.
    if (error instanceof UsageError) throw new UsageError(`${place} ${error.message}`);
    return { ...task, error: `${place} ${(error as Error).message}` };
  }
}

/** The pair with its passages numbered and no citations. Undefined if it has no context, or only calls. */
function groundedOf(row: Row, fields: FieldNames, { response }: Pair, along: Pair['along']): Grounded | undefined {
  const passages = passagesIn(row, fields);
  if (passages.length === 0 || !response.trim()) return undefined;
  const pair = pairOf({ ...row, [findField(Object.keys(row), fields.context!)!]: numbered(passages) }, fields);
  return groundedIn(pair, along);
}

function withPlainLineEnds(row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, String(cell).replace(/\r\n?/g, '\n')]));
}

function perturbedOf(row: Row, response: string, fields: FieldNames, normalization: Normalization | null): Perturbed {
  const [answerField, responseField] = [fields.answer ?? 'answer', fields.response ?? 'response'];
  const answer = fieldKey(answerField) === fieldKey(responseField) ? undefined : valueOf(row, answerField);
  return perturbAnswer(response, {
    answer: answer === undefined ? undefined : textOf(answer, answerField),
    perturbations: perturbationsOf(row),
    everyOccurrence: normalization?.everyOccurrence,
    distribution: normalization ? offsets(normalization.offsets) : undefined,
  });
}

/** Normalizing tells of a doubt in its own words, so only a raw score needs it as a warning. */
function answerOf({ answerAt, doubt }: Perturbed, isRaw: boolean, warnings: string[]): Pair['answerAt'] {
  if (!answerAt)
    throw new Error(`has no answer to score. ${doubt} Name it in "answer", or pass ${option('span', 'response')}.`);
  if (doubt && isRaw) warnings.push(doubt);
  return answerAt;
}

function neighboursOf(perturb: () => Perturbed, warnings: string[]): Answered[] {
  try {
    const { neighbours, warning } = perturb();
    if (warning) warnings.push(warning);
    else if (neighbours.length < 2) throw new Error('has fewer than two perturbations, and a z-score needs two.');
    return neighbours.length < 2 ? [] : neighbours;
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

import { UsageError } from '@hallumetry/formats';

const YES = ['true', '1', 'yes', 'y', 't'];
const NO = ['false', '0', 'no', 'n', 'f'];
const HALLUCINATED = ['hallucinated', 'hallucination', 'incorrect', 'wrong'];
const SOUND = ['correct', 'right', 'sound', 'factual', 'faithful'];

/** In a field with such a name, true marks a sound row. */
const SOUND_FIELD = /^(is[ _-]?)?(correct|right|sound|factual|faithful|accurate|valid|ok)$/i;

/** A label as it is compared: `TRUE` is `true`, and `1.0` is `1`. Empty if the row has none. */
export function labelText(value: unknown): string {
  const text = String(value ?? '')
    .trim()
    .toLowerCase();
  return text.replace(/^(-?\d+)[.,]0+$/, '$1');
}

/** Which of a field's distinct labels mark a hallucination. */
export function positiveLabels(labels: string[], field: string, positive?: string): string[] {
  const found = `found: ${labels.slice(0, 6).join(', ')}${labels.length > 6 ? ', …' : ''}`;
  if (positive !== undefined) {
    const named = labelText(positive);
    const spellings = [YES, NO].find((words) => words.includes(named)) ?? [named];
    const matching = labels.filter((label) => spellings.includes(label));
    if (matching.length === 0)
      throw new UsageError(`No row's "${field}" is "${positive}" (${found}). Pass one of those as --positive.`);
    return matching;
  }
  if (!labels.every((label) => [YES, NO, HALLUCINATED, SOUND].flat().includes(label))) {
    throw new UsageError(
      `"${field}" is not just true and false (${found}). Pass the value that marks a hallucination as --positive.`,
    );
  }
  const marks = [...HALLUCINATED, ...(SOUND_FIELD.test(field.trim()) ? NO : YES)];
  return labels.filter((label) => marks.includes(label));
}

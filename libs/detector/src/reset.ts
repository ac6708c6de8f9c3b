import { count, UsageError } from '@hallumetry/formats';
import { displayName, readEntries, type Row, type Source } from '@hallumetry/tables';
import { columnsOf, ownValue, valuesOf } from './columns.js';
import { isMissing } from './missing.js';
import { numberOf, type ScoredWith, scoredWithOf, withLowerCaseNames } from './scored-row.js';
import { checkRate, quantilesOf, thresholdFor, tooFewFor } from './threshold.js';
import type { Detector, ResetOptions } from './types.js';
import { judgedBy } from './verdict.js';

const FEWEST_ROWS = 10;

export interface Reset {
  detector: Detector;
  /** How many right answers set the threshold, and how many of them the old one flagged. */
  sound: number;
  flaggedBefore: number;
  warnings: string[];
}

/** The number that a detector's threshold is on; null if the row was not judged. */
function judgedValue(detector: Detector, row: Row, scoredWith: ScoredWith): number | null {
  if (isMissing(row.risk)) return null;
  if (detector.regression) return numberOf(row.risk, 'risk');
  if (detector.field) return ownValue(row, detector.field);
  const columns = columnsOf(row, scoredWith);
  const at = columns.findIndex(
    ({ score, layer, head }) => score === detector.score && layer === detector.layer && head === detector.head,
  );
  return valuesOf(row, columns)[at];
}

/** The same detector, with a threshold from rows that it has judged and that are all right answers. */
export async function resetThreshold(
  source: Source,
  { fpr = 0.05, ...options }: Omit<ResetOptions, 'reset'>,
  detector: Detector,
): Promise<Reset> {
  checkRate(fpr);
  const name = typeof source === 'string' ? displayName(source) : 'The table';
  const values: number[] = [];
  const rule = judgedBy(detector).detector;
  let rows = 0;
  for await (const read of readEntries(source, { expected: ['risk', 'scored_with'], check: () => {} }, options)) {
    const entry = withLowerCaseNames(read);
    rows++;
    try {
      const scoredWith = scoredWithOf(entry);
      if (!scoredWith) continue;
      if (scoredWith.detector !== rule) {
        throw new UsageError(
          'was not judged by this detector. Give --reset the detector that judged it, or score the rows again.',
        );
      }
      const value = judgedValue(detector, entry.row, scoredWith);
      if (value !== null) values.push(value);
    } catch (error) {
      (error as Error).message = `${name}: ${entry.place} ${(error as Error).message}`;
      throw error;
    }
  }
  if (values.length < FEWEST_ROWS) {
    throw new Error(
      `${name} has ${count(values.length, 'judged row')}. Give at least ${FEWEST_ROWS} right answers, and 40 if you can.`,
    );
  }

  const sign = detector.direction === 'higher' ? 1 : -1;
  const oriented = values.map((value) => sign * value);
  const before = sign * detector.threshold;
  return {
    detector: { ...detector, threshold: sign * thresholdFor(oriented, fpr), quantiles: quantilesOf(values) },
    sound: values.length,
    flaggedBefore: oriented.filter((value) => value > before).length,
    warnings: [
      ...tooFewFor(fpr, values.length),
      ...(rows > values.length ? [`Left out: ${count(rows - values.length, 'row')} with no risk.`] : []),
    ],
  };
}

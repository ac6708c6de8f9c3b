// The one rule by which the study, the detectors and the probes' baselines evaluate a score that can be undefined.

type Score = number | null;

/** The fraction of each class that must have a score for it to be a candidate. */
const COVERAGE = 0.9;

/** Whether a column of scores is defined often enough to be chosen. */
export function isCandidate(column: readonly Score[], labels: readonly boolean[]): boolean {
  return [true, false].every((label) => {
    const members = column.filter((_, row) => labels[row] === label);
    return members.filter((score) => score !== null).length >= COVERAGE * members.length;
  });
}

/** A column to evaluate, or its negative. An undefined score ranks lowest in either, since it is never flagged. */
export function ranked(column: readonly Score[], sign: 1 | -1 = 1): number[] {
  return column.map((score) => (score === null ? -Number.MAX_VALUE : sign * score));
}

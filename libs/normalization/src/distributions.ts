import type { Random } from '@hallumetry/statistics';

/** The answers to compare a given answer with. It is never told the truth, though it may hit it. */
export type Distribution = (context: { answer: number; random: Random }) => number[];

/**
 * The answer moved by each step. A positive answer stays positive: a step that would not keep it so gives way to the
 * smallest whole step up that is not in use, so that every answer has as many neighbours.
 */
export function offsets(steps: readonly number[]): Distribution {
  return ({ answer }) => {
    const kept = steps.filter((step) => answer <= 0 || answer + step > 0);
    for (let spare = 1; kept.length < steps.length; spare++) {
      if (!kept.includes(spare)) kept.push(spare);
    }
    return kept.map((step) => answer + step);
  };
}

export const STANDARD_OFFSETS: readonly number[] = [-5, -2, -1, 1, 2, 5];

export const standard: Distribution = offsets(STANDARD_OFFSETS);

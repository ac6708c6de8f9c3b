import { standard } from '@hallumetry/normalization';
import { groups, sort } from 'd3-array';
import type { Run } from '../run.js';
import { compare, type GainRow, withoutLead } from './normalization.js';

export interface AblationRow extends Omit<GainRow, `lead${string}`> {
  span: string;
  template: boolean;
  precision: string;
}

/** The gain from normalizing in a run and in each of its ablations. */
export function ablationTable(runs: readonly Run[]): AblationRow[] {
  const rows = runs.flatMap((run) => {
    const { span, rendering, precision } = run.manifest.protocol;
    return compare(run, { standard }).map((row) => ({
      ...withoutLead(row),
      span,
      template: rendering.template,
      precision,
    }));
  });
  // Ablations that differ only in their statistics may have one in common.
  const alike = groups(rows, ({ statistic, span, template, precision }) =>
    [statistic, span, template, precision].join(),
  );
  return sort(
    alike.map(([, [first]]) => first),
    ({ precision }) => precision,
    ({ template }) => Number(!template),
    ({ span }) => span,
  );
}

import { isNamed, type OwnErrorRow, type SignalRow } from '@hallumetry/signal';
import { dotChart } from './forms/dots.js';
import { distinct } from './forms/series.js';
import { ruleTitle } from './rule-titles.js';
import type { ChartSpec } from './theme.js';

const asDot = ({ held_out: value, low, high }: OwnErrorRow): { value: number; low: number; high: number } => ({
  value,
  low,
  high,
});

/** The rows of one model. */
export function ownErrorsChart(table: readonly OwnErrorRow[]): ChartSpec {
  const rows = table.filter(({ rule }) => rule !== 'from planted');
  const dots = rows.map((row) => ({ label: ruleTitle(row), series: row.form, panel: row.domain, ...asDot(row) }));
  return dotChart(dots, {
    title: `Which scores find the errors of ${table[0].model}`,
    subtitle:
      'The baselines come first. Layer, head and direction are chosen on other questions. Bars are 95% intervals.',
    x: 'Held-out AUROC',
    y: 'Score and span',
    series: 'Form',
    width: Math.min(280, 660 / distinct(dots.map(({ panel }) => panel)).length),
  });
}

/** The same rule on planted answers and on one model's own, with the domains pooled. */
export function carriedOverChart(table: readonly OwnErrorRow[], planted: readonly SignalRow[]): ChartSpec {
  const dots = table
    .filter(({ domain, rule }) => domain === 'all' && rule !== 'cross-validated')
    .flatMap((row) => {
      const before = planted.find(
        (each) => each.model === row.model && each.tested_on === 'unseen questions' && isNamed(each, row),
      );
      return before ? { label: ruleTitle(row), series: row.form, before: before.auroc, ...asDot(row) } : [];
    });
  return dotChart(dots, {
    title: `From planted errors to those of ${table[0].model}`,
    subtitle: [
      'Hollow: on unseen planted answers. Filled: the same rule, not refitted,',
      "on the model's own answers, with its 95% interval.",
    ],
    x: 'AUROC, domains pooled',
    y: 'Score and span',
    series: 'Form',
    width: 420,
  });
}

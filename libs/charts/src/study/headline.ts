import { type LengthRow, REPORTED, type ScoreRow, statisticName } from '@hallumetry/study';
import { type Dot, dotChart, type DotOptions } from '../forms/dots.js';
import { PAPER } from '../forms/series.js';
import { rowsOf, type Table } from '../table.js';
import type { ChartSpec } from '../theme.js';

type Size = Pick<DotOptions, 'width' | 'height'>;

/** Each detection that the paper claims: its figure, ours, and token count alone. */
export function detectionChart(table: Table<LengthRow>, size?: Size): ChartSpec {
  const rows = rowsOf(table);
  const label = ({ type, statistic }: LengthRow): string => `${type}: ${statisticName(statistic)}`;
  return dotChart(
    [
      ...rows
        .filter(({ model }) => model === rows[0].model)
        .map((row) => ({ label: label(row), series: PAPER, value: row.paper })),
      ...rows.map((row) => ({
        label: label(row),
        series: row.model,
        value: row.held_out,
        low: row.low,
        high: row.high,
        bar: row.tokens,
      })),
    ],
    {
      title: 'What does each statistic detect?',
      subtitle: ['Level 3, the mean of the three domains.', 'Grey bar: counting tokens, with no model.'],
      x: 'AUROC',
      y: 'Type and statistic',
      series: 'Model',
      ...size,
    },
  );
}

/** Raw against normalized scores on `all` at level 1, with the paper's and with the model's own probabilities. */
function normalizationChart(rows: readonly ScoreRow[], size?: Size): ChartSpec {
  const ours = rows
    .filter(({ form }) => form !== 'raw')
    .map(({ model, statistic, form, held_out, low, high }): Dot => {
      const raw = rows.find((row) => row.model === model && row.statistic === statistic && row.form === 'raw');
      const label = form === 'odds' ? 'nll odds' : statisticName(statistic);
      return { label, series: model, before: raw?.held_out, value: held_out, low, high };
    });
  return dotChart([{ label: 'HS', series: PAPER, before: REPORTED.rawHs, value: REPORTED.normalizedHs }, ...ours], {
    title: 'Does normalizing find wrong answers?',
    subtitle: [
      'Level 1, all domains. Hollow: raw. Filled: normalized.',
      "nll is the model's own probability, not geometry.",
    ],
    x: 'AUROC',
    y: 'Score',
    series: 'Model',
    ...size,
  });
}

/** The two charts above, side by side. */
export function headlineChart(detections: readonly LengthRow[], scores: readonly ScoreRow[]): ChartSpec {
  const size = { width: 300, height: 360 };
  return {
    hconcat: [detectionChart(detections, size), normalizationChart(scores, size)],
    spacing: 30,
    resolve: { scale: { yOffset: 'independent' } },
  } as ChartSpec;
}

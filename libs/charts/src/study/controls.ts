import {
  type BestRow,
  type CheckRow,
  type ScoreRow,
  scoreName,
  statisticName,
  type SubsetRow,
} from '@hallumetry/study';
import { dotChart } from '../forms/dots.js';
import { lineChart } from '../forms/lines.js';
import { PAPER } from '../forms/series.js';
import type { ChartSpec } from '../theme.js';

/** Every score's best-layer AUROC, what chance gives there, and what is left held out. */
export function optimismChart(rows: readonly ScoreRow[]): ChartSpec {
  return dotChart(
    rows.map((row) => ({
      label: scoreName(row),
      panel: row.model,
      series: row.model,
      before: row.auroc,
      tick: row.null_95,
      value: row.held_out,
      low: row.low,
      high: row.high,
    })),
    {
      title: 'The best layer, chance, and held-out layers',
      subtitle: [
        'All domains, incorrectness level 1. Hollow: the best layer. Filled: held out, with its 95% interval.',
        'Grey tick: what the best layer exceeds one time in twenty when labels are shuffled.',
      ],
      x: 'AUROC',
      y: 'Score',
      series: 'Model',
      domain: 'data',
    },
  );
}

/** Scores on some of the questions: a lane for each subset, a panel for each model. */
export function subsetChart(rows: readonly SubsetRow[], title: string): ChartSpec {
  return dotChart(
    rows.map((row) => ({
      label: `${row.domain}: ${scoreName(row)}`,
      panel: row.model,
      series: row.subset,
      value: row.held_out,
      low: row.low,
      high: row.high,
    })),
    {
      title,
      subtitle: 'Incorrectness level 1, with 95% intervals.',
      x: 'Held-out AUROC',
      y: 'Domain and score',
      series: 'Questions',
      columns: 4,
    },
  );
}

export function equalLengthChart(rows: readonly SubsetRow[]): ChartSpec {
  return dotChart(
    rows.map(({ model, type, domain, statistic, held_out, low, high }) => ({
      label: `${type}, ${domain}`,
      panel: statisticName(statistic),
      series: model,
      value: held_out,
      low,
      high,
    })),
    {
      title: 'Pairs of equal length',
      subtitle: 'Level 3, on the questions whose two pairs have equally many tokens, with 95% intervals.',
      x: 'Held-out AUROC',
      y: 'Type and domain',
      series: 'Model',
    },
  );
}

/** The best detector against the model's size. */
export function sizeChart(rows: readonly BestRow[]): ChartSpec {
  return lineChart(
    rows.map(({ among, parameters, held_out, low, high }) => ({
      series: among,
      column: 'all domains, incorrectness level 1',
      x: Number((parameters / 1e9).toPrecision(2)),
      y: held_out,
      low,
      high,
    })),
    {
      title: 'The best detector, by model size',
      subtitle: 'With 95% intervals.',
      x: 'Parameters (billions, log scale)',
      y: 'Held-out AUROC',
      series: 'Chosen among',
      discrete: true,
      log: true,
      height: 240,
    },
  );
}

/** How far each check's figure lies above or below its bar. */
export function checkChart(rows: readonly CheckRow[]): ChartSpec {
  const label = ({ statistic, figure }: CheckRow): string => `${statisticName(statistic)}: ${figure}`;
  return dotChart(
    [
      ...rows.map((row) => ({
        label: label(row),
        series: row.model,
        value: row.value - row.bar,
        low: row.low - row.bar,
        high: row.high - row.bar,
      })),
      ...rows
        .filter(({ model }) => model === rows[0].model)
        .map((row) => ({ label: label(row), series: PAPER, value: row.paper - row.bar })),
    ],
    {
      title: 'Every check against its bar',
      subtitle: 'A check holds if its whole 95% interval is right of the line, and fails if the whole of it is left.',
      x: 'The figure minus its bar (AUROC)',
      y: 'Check',
      series: 'Model',
      domain: 'data',
      rule: 0,
    },
  );
}

import { bin, extent, groups, range } from 'd3-array';
import { type ChartSpec, palette } from '../theme.js';
import { distinct, type Titles } from './series.js';

/** One question's two scores. */
export interface Sample {
  row: string;
  column: string;
  correct: number;
  incorrect: number;
}

export interface HistogramOptions extends Titles {
  /** Which panels have the same bins and axis. */
  shared: 'row' | 'column';
}

const BINS = 40;
const ANSWERS = ['correct', 'incorrect'] as const;

/** The outline of each panel's two histograms, as the corners of a staircase. */
function outlines(samples: readonly Sample[], shared: 'row' | 'column'): object[] {
  return groups(samples, (sample) => sample[shared]).flatMap(([, together]) => {
    const [least, most] = extent(together.flatMap(({ correct, incorrect }) => [correct, incorrect])) as [
      number,
      number,
    ];
    const width = (most - least) / (BINS - 1) || 1;
    const edges = range(BINS + 1).map((edge) => least + (edge - 0.5) * width);
    const count = bin().domain([edges[0], edges[BINS]]).thresholds(edges.slice(1, -1));
    return groups(together, ({ row, column }) => `${row}\n${column}`).flatMap(([, panel]) =>
      ANSWERS.flatMap((answer) => {
        const counts = count(panel.map((sample) => sample[answer]));
        const { row, column } = panel[0];
        return [edges[0] - width, ...edges].map((score, edge) => ({
          row,
          column,
          answer,
          score,
          questions: counts[edge - 1]?.length ?? 0,
        }));
      }),
    );
  });
}

/** A grid of histograms: correct answers filled, incorrect ones in outline. */
export function histogramChart(samples: readonly Sample[], options: HistogramOptions): ChartSpec {
  const { title, subtitle, shared } = options;
  const rows = distinct(samples.map(({ row }) => row));
  const columns = distinct(samples.map(({ column }) => column));
  const encoding = {
    x: {
      field: 'score',
      type: 'quantitative',
      title: options.x,
      scale: { zero: false, nice: false },
      axis: { tickCount: 5, grid: false },
    },
    y: {
      field: 'questions',
      type: 'quantitative',
      title: options.y,
      stack: null,
      axis: { tickCount: 3, tickMinStep: 1 },
    },
    color: {
      field: 'answer',
      scale: { domain: [...ANSWERS] as string[], range: [palette.sky, palette.vermilion] as string[] },
      legend: { title: 'Answer', orient: 'bottom', symbolType: 'square', symbolOpacity: 1 },
    },
  } as const;

  return {
    title: { text: title, subtitle },
    data: { values: outlines(samples, shared) },
    facet: { row: { field: 'row', sort: rows, title: null }, column: { field: 'column', sort: columns, title: null } },
    spacing: 12,
    resolve: { scale: { x: 'independent' } },
    spec: {
      width: Math.min(340, Math.floor(720 / columns.length)),
      height: 95,
      layer: [
        {
          transform: [{ filter: { field: 'answer', equal: 'correct' } }],
          mark: { type: 'area', interpolate: 'step-after', opacity: 0.75 },
          encoding,
        },
        {
          transform: [{ filter: { field: 'answer', equal: 'incorrect' } }],
          mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.5 },
          encoding,
        },
      ],
    },
  };
}

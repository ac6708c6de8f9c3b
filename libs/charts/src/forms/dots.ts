import type { ChartSpec } from '../theme.js';
import { distinct, GREY, seriesScales, type Titles } from './series.js';

export interface Dot {
  /** Its line on the vertical axis. */
  label: string;
  series: string;
  panel?: string;
  value: number;
  low?: number;
  high?: number;
  /** Drawn hollow, with a thin line to `value`. */
  before?: number;
  /** Drawn as a grey tick. */
  tick?: number;
}

export interface DotOptions extends Titles {
  /** The legend's title. */
  series: string;
  /** Default: 0 to 1. */
  domain?: [number, number] | 'data';
  /** A dashed line. Default: 0.5. */
  rule?: number | null;
  /** Of one panel. */
  width?: number;
  /** Panels in a row. Default: 4. */
  columns?: number;
}

/** Figures with their intervals: a line for each label, and within it a lane for each series. */
export function dotChart(dots: readonly Dot[], options: DotOptions): ChartSpec {
  const { title, subtitle, domain = [0, 1], rule = 0.5, columns = 4 } = options;
  const { colour, shape } = seriesScales(dots);
  const panels = distinct(dots.map(({ panel }) => panel ?? ''));
  const labels = distinct(dots.map(({ label }) => label));
  const lanes = colour.domain.length;

  const scale = domain === 'data' ? { zero: false, nice: true, padding: 8 } : { domain, nice: false, padding: 8 };
  const x = (field: keyof Dot) =>
    ({ field, type: 'quantitative', title: options.x, scale, axis: { tickCount: 5 } }) as const;
  const y = {
    field: 'label',
    type: 'nominal',
    title: options.y,
    scale: { domain: labels, paddingInner: 0.3, paddingOuter: 0.15 },
    axis: { ticks: false, domain: false, labelPadding: 6, grid: true, tickBand: 'extent' },
  } as const;
  const legend = { title: options.series, orient: 'bottom', columns: 5 } as const;
  const lane = { y, yOffset: { field: 'series', sort: colour.domain } };
  const color = { field: 'series', scale: colour, legend };
  const marked = { ...lane, color, shape: { field: 'series', scale: shape, legend } };
  const having = (field: keyof Dot) => [{ filter: { field, valid: true } }];

  return {
    title: { text: title, subtitle },
    data: { values: dots.filter(({ value }) => Number.isFinite(value)) },
    facet: { field: 'panel', sort: panels, header: { title: null, labels: panels.length > 1 || panels[0] !== '' } },
    columns,
    spec: {
      width: options.width ?? Math.min(460, Math.floor(680 / Math.min(columns, panels.length))),
      height: labels.length * Math.max(24, 9 * lanes + 10),
      layer: [
        {
          transform: [{ aggregate: [{ op: 'count', as: 'dots' }] }],
          mark: { type: 'rule', color: GREY, strokeDash: [4, 3], opacity: rule === null ? 0 : 1 },
          encoding: { x: { datum: rule ?? 0, type: 'quantitative' } },
        },
        {
          transform: having('before'),
          mark: { type: 'rule', strokeWidth: 0.75, strokeDash: [2, 2] },
          encoding: { ...lane, color, x: x('before'), x2: { field: 'value' } },
        },
        {
          transform: having('tick'),
          mark: { type: 'tick', color: GREY, thickness: 2, size: 10, opacity: 1 },
          encoding: { ...lane, x: x('tick') },
        },
        {
          transform: having('low'),
          mark: { type: 'rule', strokeWidth: 2 },
          encoding: { ...lane, color, x: x('low'), x2: { field: 'high' } },
        },
        {
          transform: having('before'),
          mark: { type: 'point', fill: 'white', size: 36, strokeWidth: 1.25, opacity: 1 },
          encoding: { ...lane, x: x('before'), stroke: color, shape: marked.shape },
        },
        { mark: { type: 'point', filled: true, size: 60, opacity: 1 }, encoding: { ...marked, x: x('value') } },
      ],
    },
  };
}

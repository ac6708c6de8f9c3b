import type { Config, TopLevelSpec } from 'vega-lite';

export type ChartSpec = TopLevelSpec;

/** A spec that is built in a variable loses its literal types, so any object is taken, and checked when it is drawn. */
export type Drawable = ChartSpec | object;

/** Okabe and Ito's colours, which readers with any common colour blindness can tell apart. */
export const palette = {
  blue: '#0072b2',
  vermilion: '#d55e00',
  green: '#009e73',
  orange: '#e69f00',
  purple: '#cc79a7',
  sky: '#56b4e9',
  black: '#000000',
  yellow: '#f0e442',
};

const ink = '#1f2328';
const muted = '#57606a';

/** A limit of 0 lifts Vega's truncation of long labels. */
const labelled = {
  labelColor: ink,
  labelFontSize: 11,
  labelLimit: 0,
  titleColor: ink,
  titleFontSize: 12,
  titleLimit: 0,
};

export const theme: Config = {
  // A viewer of the SVG who lacks DejaVu Sans gets Verdana, whose letters are as wide.
  font: 'DejaVu Sans, Verdana, sans-serif',
  background: 'white',
  padding: 12,
  view: { stroke: null, continuousWidth: 320, continuousHeight: 220 },
  mark: { color: palette.blue },
  text: { color: ink },
  range: { category: Object.values(palette), ordinal: { scheme: 'viridis' }, heatmap: { scheme: 'viridis' } },
  axis: {
    ...labelled,
    titleFontWeight: 'normal',
    maxExtent: 1000,
    domainColor: muted,
    tickColor: muted,
    gridColor: '#e8ebef',
  },
  legend: { ...labelled, titleFontWeight: 'normal' },
  header: { ...labelled, labelFontSize: 12, labelFontWeight: 'bold', titleFontWeight: 'normal' },
  title: { anchor: 'start', color: ink, fontSize: 14, offset: 12, subtitleColor: muted, subtitlePadding: 5 },
};

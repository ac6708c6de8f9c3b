import { Resvg } from '@resvg/resvg-js';
import type { Config } from 'vega-lite';
import { fontOptions, textWidth } from './fonts.js';
import { type ChartSpec, theme } from './theme.js';

export interface Rendered {
  /** The chart with the theme inside it, for any Vega-Lite viewer. */
  spec: ChartSpec;
  svg: string;
  /** At twice the SVG's size. */
  png: Uint8Array;
  /** Of the SVG, in pixels. */
  width: number;
}

/** Draws a chart in the project's theme. The same spec always gives the same bytes. */
export async function render(chart: ChartSpec): Promise<Rendered> {
  // Vega has a top-level await: with a static import, no notebook cell could load this library.
  const [vega, vegaLite] = await Promise.all([import('vega'), import('vega-lite')]);
  (vega as unknown as { textMetrics: { width: typeof textWidth } }).textMetrics.width = textWidth;

  const config = vega.mergeConfig(theme as never, (chart.config ?? {}) as never) as Config;
  const spec = { $schema: 'https://vega.github.io/schema/vega-lite/v6.json', ...chart, config };
  // Vega tags the rows that it is given, so it gets a copy.
  const view = new vega.View(vega.parse(vegaLite.compile(structuredClone(spec)).spec), { renderer: 'none' });
  await view.runAsync();
  // Clip paths and gradients are numbered by a counter that every chart in the process shares.
  vega.resetSVGDefIds();
  const svg = await view.toSVG();
  view.finalize();

  const image = new Resvg(svg, { fitTo: { mode: 'zoom', value: 2 }, font: fontOptions() });
  return { spec, svg, png: image.render().asPng(), width: image.width };
}

export { show, showProgress, showTable, showText } from './display.js';
export {
  FIGURES_VARIABLE,
  type Publication,
  PUBLICATIONS_FILE,
  publishChart,
  publishNumbers,
  publishTable,
} from './publish.js';
export { render } from './render.js';
export { escapeMarkdown } from './table-text.js';
export { type ChartSpec, palette } from './theme.js';

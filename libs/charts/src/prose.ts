// Pieces of the sentences that notebooks write from their results.
import { groups } from 'd3-array';
import { showText } from './display.js';
import { escapeMarkdown } from './table-text.js';

export const fixed = (value: number, digits: number): string =>
  value
    .toFixed(digits)
    .replace(/^-(?=.*[1-9])/, '−')
    .replace('-', '');

function bracketed(low: number, high: number, format: (figure: number) => string): string {
  return Number.isNaN(low) ? '' : ` [${format(low)}, ${format(high)}]`;
}

/** Such as `0.71 [0.66, 0.76]`. */
export function withInterval(value: number, { low, high }: { low: number; high: number }): string {
  const format = (figure: number): string => fixed(figure, 2);
  return Number.isNaN(value) ? 'undefined' : format(value) + bracketed(low, high, format);
}

/** A difference in AUROC, in hundredths: such as `+21 points [+15, +26]`. */
export function inPoints(value: number, low: number, high: number): string {
  const signed = (figure: number): string => fixed(100 * figure, 0).replace(/^(?=[1-9])/, '+');
  const unit = /^.1$/.test(signed(value)) ? 'point' : 'points';
  return Number.isNaN(value) ? 'undefined' : `${signed(value)} ${unit}${bracketed(low, high, signed)}`;
}

/** Such as `HS, ME and AS`. */
export function listed(items: readonly string[], ifEmpty = 'none'): string {
  return new Intl.ListFormat('en-GB').format(items) || ifEmpty;
}

/** Shows a bullet for each model in `rows`, with the sentence that its rows give. */
export function showByModel<Row extends { model: string }>(
  rows: readonly Row[],
  sentence: (rows: Row[]) => string,
): void {
  const bullets = groups(rows, ({ model }) => model).map(
    ([model, own]) => `- **${escapeMarkdown(model)}**: ${sentence(own)}`,
  );
  showText(bullets.join('\n'));
}

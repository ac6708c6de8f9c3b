import { max } from 'd3-array';
import { formatLayers } from '../layers.js';
import type { Explanation, Scores } from '../types.js';
import { aligned, decimal, fit, layerMean } from './text.js';

const RESPONSE_WIDTH = 38;
const BAR_WIDTH = 20;

/** The answer among its neighbours, and each token's share of its scores. */
export function describe(explanation: Explanation, response: string): string {
  const { layers } = explanation;
  const note =
    layers.length > 1 ? `hs, me and as are means over layers ${formatLayers(layers)}.` : `Layer ${layers[0]}.`;
  return [neighbourTable(explanation, response), tokenTable(explanation), note].join('\n\n');
}

function neighbourTable({ scores, neighbours }: Explanation, response: string): string {
  const cells = (values: Scores['hs' | 'nll'][], digits: number[]): string[] =>
    values.map((value, at) => decimal(layerMean(value), digits[at]));
  const rows = [{ ...scores, response }, ...neighbours]
    .sort((a, b) => a.nll! - b.nll!)
    .map((each) => [
      `${each.response === response ? '>' : ' '} ${fit(each.response, RESPONSE_WIDTH).trimEnd()}`,
      ...cells([each.nll, each.hs, each.me, each.as], [2, 4, 4, 4]),
    ]);
  const normalized = cells(
    [scores.nll_norm ?? undefined, scores.hs_norm, scores.me_norm, scores.as_norm],
    [2, 2, 2, 2],
  );
  return aligned([
    ['Responses, likeliest first', 'nll', 'hs', 'me', 'as'],
    ...rows,
    ['z-score of > among the others', ...normalized],
  ]);
}

function tokenTable({ tokens }: Explanation): string {
  const shown = tokens.filter(({ inResponse, as, hs }) => inResponse || as.some(Boolean) || hs.some(Boolean));
  const highest = max(tokens, ({ nll }) => nll) || 1;
  const rows = shown.map(({ text, inResponse, hs, as, nll }) => [
    JSON.stringify(text),
    decimal(layerMean(hs), 4),
    decimal(layerMean(as), 4),
    inResponse ? nll.toFixed(2) : '',
    '█'.repeat(Math.round((BAR_WIDTH * nll) / highest)).padEnd(BAR_WIDTH),
  ]);
  return aligned([["Each token's share", 'hs', 'as', 'nll', ''], ...rows]);
}

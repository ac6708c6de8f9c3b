import type { Evaluation, ProbeResults, Selection } from '@hallumetry/tool-calls';
import { mean } from 'd3-array';
import { aligned, decimal } from '../terminal/text.js';

export function titleOf({ source, subset }: Selection): string {
  return subset === 'all' ? source : `${source}, parsed`;
}

const withInterval = (figure: Evaluation['auroc'] | null): string =>
  figure ? `${decimal(figure.value, 2)} (${decimal(figure.low, 2)}-${decimal(figure.high, 2)})` : decimal(null, 2);

const LINES: Record<string, (evaluation: Evaluation) => string | number> = {
  Items: ({ items }) => items,
  Calls: ({ calls }) => calls,
  Wrong: ({ wrong }) => wrong,
  'Do not parse': ({ unparsed, calls }) => `${unparsed} (${Math.round((100 * unparsed) / calls)}%)`,
  Layer: ({ layer }) => layer,
  Probe: ({ auroc }) => withInterval(auroc),
  nll: ({ baselines }) => withInterval(baselines.nll),
  Length: ({ baselines }) => withInterval(baselines.length),
  HS: ({ baselines }) => withInterval(baselines.hs),
  ME: ({ baselines }) => withInterval(baselines.me),
  AS: ({ baselines }) => withInterval(baselines.as),
  'In the question': ({ baselines }) => withInterval(baselines.inQuestion),
  'Shuffled labels': ({ shuffled }) => decimal(mean(shuffled), 2),
};

/** A column for each evaluation that was made; empty if none was. */
export function report({ evaluations }: ProbeResults): string {
  const made = evaluations.filter((each) => 'auroc' in each);
  if (made.length === 0) return '';
  const lines = Object.entries(LINES).map(([name, cell]) => [name, ...made.map((each) => String(cell(each)))]);
  return `${aligned([['', ...made.map(titleOf)], ...lines])}\nFrom "Probe" down: held-out AUROC, with its 95% interval.\n`;
}

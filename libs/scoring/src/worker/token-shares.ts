import { buildTree, type Sequence } from '@hallumetry/internals/engine';
import { gramOf, hiddenScore } from '@hallumetry/statistics';
import type { TokenShares } from '../types.js';
import type { TaskContext } from './context.js';
import { statesAt } from './spectral-scores.js';
import { surprisals } from './surprisals.js';

export async function tokenShares(
  sequence: Sequence,
  context: TaskContext,
): Promise<Pick<TokenShares, 'hs' | 'as' | 'nll'>> {
  const { model, settings, engine, checkStop } = context;
  const tree = buildTree([sequence.ids], Infinity);
  const first = settings.span === 'all' ? 0 : sequence.responseStart;
  const span = tree.paths[0].subarray(first);
  const padded = (values: number[]): number[] => [...Array(sequence.ids.length - values.length).fill(0), ...values];
  const sharesOfMean = (values: Iterable<number>): number[] => padded([...values].map((value) => value / span.length));

  const hs: number[][] = [];
  const as: number[][] = [];
  let nll: number[] = [];
  for await (const { layer, hidden, logDiagonal } of engine.forward(tree, checkStop)) {
    if (settings.layers.includes(layer)) {
      as[layer] = sharesOfMean(logDiagonal.subarray(first));
      const gram = span.length <= model.width ? gramOf(statesAt(hidden, model.width, span)) : undefined;
      if (gram && hiddenScore(gram.eigenvalues()) !== null) hs[layer] = sharesOfMean(gram.pivots().map(Math.log));
    }
    if (layer === model.layers.length - 1) nll = padded((await surprisals([sequence], tree, hidden, context))[0]);
  }
  return { hs: settings.layers.map((layer) => hs[layer] ?? null), as: settings.layers.map((layer) => as[layer]), nll };
}

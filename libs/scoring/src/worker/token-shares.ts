import { buildTree, type Sequence } from '@hallumetry/internals';
import { choleskyPivots, eigenvalues, hiddenScore } from '@hallumetry/statistics';
import type { TokenShares } from '../types.js';
import type { TaskContext } from './context.js';
import { gramMatrices } from './gram.js';
import { surprisals } from './surprisals.js';

export async function tokenShares(
  sequence: Sequence,
  context: TaskContext,
): Promise<Pick<TokenShares, 'hs' | 'as' | 'nll'>> {
  const { model, settings, engine, dotProducts, checkStop } = context;
  const tree = buildTree([sequence.ids], Infinity);
  const first = settings.span === 'all' ? 0 : sequence.responseStart;
  const span = tree.paths[0].subarray(first);
  const grams = gramMatrices(span.length <= model.width ? [span] : [], model.width, dotProducts);
  const padded = (values: number[]): number[] => [...Array(sequence.ids.length - values.length).fill(0), ...values];
  const sharesOfMean = (values: Iterable<number>): number[] => padded([...values].map((value) => value / span.length));

  const hs: number[][] = [];
  const as: number[][] = [];
  let nll: number[] = [];
  for await (const { layer, hidden, logDiagonal } of engine.forward(tree, checkStop)) {
    if (settings.layers.includes(layer)) {
      as[layer] = sharesOfMean(logDiagonal.subarray(first));
      for await (const { triangle, size } of grams(hidden)) {
        if (hiddenScore(eigenvalues(triangle, size)) === null) break;
        hs[layer] = sharesOfMean(choleskyPivots(triangle, size, new Float64Array(triangle.length)).map(Math.log));
      }
    }
    if (layer === model.layers.length - 1) nll = padded((await surprisals([sequence], tree, hidden, context))[0]);
  }
  return { hs: settings.layers.map((layer) => hs[layer] ?? null), as: settings.layers.map((layer) => as[layer]), nll };
}

import { openModel } from './open-model.js';
import { rowScores } from './rows/row-scores.js';
import { normalizationOf, taskOf } from './rows/task.js';
import type { ExplainOptions, Explanation } from './types.js';

export async function explainPair({
  prompt,
  response,
  answer,
  perturbations,
  ...options
}: ExplainOptions): Promise<Explanation> {
  const entry = { row: { prompt, response, answer, perturbations }, place: 'the pair' };
  const { pairs, warnings, error } = taskOf(entry, {}, normalizationOf(options));
  if (error) throw new Error(error);

  const scorer = await openModel(options);
  try {
    const [own, ...others] = await scorer.score(pairs, {
      signal: options.signal,
      onProgress: (progress) => options.onProgress?.({ stage: 'score', ...progress }),
    });
    if ('error' in own) throw new Error(own.error);
    const scores = rowScores(own, others, true, warnings);
    const shares = await scorer.tokenShares(pairs[0]);
    return {
      layers: [...scorer.layers],
      scores,
      neighbours: others.flatMap((other, at) =>
        'error' in other ? [] : { response: pairs[at + 1].response, ...rowScores(other, [], false, []) },
      ),
      tokens: shares.pieces.map((text, at) => ({
        text,
        inResponse: at >= shares.responseStart,
        hs: shares.hs.map((layer) => layer?.[at] ?? null),
        as: shares.as.map((layer) => layer[at]),
        nll: shares.nll[at],
      })),
      ...(warnings.length > 0 && { warning: warnings.join(' ') }),
    };
  } finally {
    await scorer.close();
  }
}

import { describe, expect, it } from 'vitest';
import { expectParity, freshScorer, published, scoreAlone } from './cases.js';

const GAP_TOLERANCE = 1e-5;

describe.each(published)('$model matches PyTorch', ({ model, pairs, scores }) => {
  it.each(['all', 'response'])('over the span "%s", packed and alone', async (span) => {
    const scorer = await freshScorer({ model, span });
    const packed = await scorer.score(pairs);
    expectParity(packed, scores, span);
    expectParity(await scoreAlone(scorer, pairs.slice(0, 1)), scores.slice(0, 1), span);

    // The first two pairs are a right and a wrong answer, whose small difference is what normalization measures.
    for (const statistic of ['hs', 'me', 'as']) {
      const gaps = ([right, wrong]) => right[statistic].map((value, layer) => value - wrong[statistic][layer]);
      const pytorch = gaps(scores.map((both) => both[span]));
      gaps(packed).forEach((gap, layer) => {
        expect(Math.abs(gap - pytorch[layer]), `the gap in ${statistic}[${layer}]`).toBeLessThan(GAP_TOLERANCE);
      });
    }
  });
});

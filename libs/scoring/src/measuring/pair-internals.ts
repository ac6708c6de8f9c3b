import type { PairInternals } from '@hallumetry/measures';
import type { Predictions } from '../worker/pass.js';
import { responseNodes, type SpanNodes } from './spans.js';

/** Copies of what was predicted of one sequence's response. */
export function pairInternals({ logProb, entropy }: Predictions, sequence: number, span: SpanNodes): PairInternals {
  const first = Math.max(0, span.start - span.responseStart);
  const inSpan = (values: Float64Array): Float64Array => values.slice(first, first + responseNodes(span).length);
  return {
    logProb: logProb[sequence].slice(),
    spanLogProb: inSpan(logProb[sequence]),
    entropy: inSpan(entropy[sequence]),
  };
}

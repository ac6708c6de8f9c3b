import type { Range, Sequence, Tree } from '@hallumetry/internals';
import type { AnySpan } from '@hallumetry/measures';
import type { TokenChoice } from '../types.js';

/** The nodes that a score is taken over: those from `start` on, of a sequence of `length` tokens. */
export interface SpanNodes extends Pick<Sequence, 'responseStart'> {
  nodes: Int32Array;
  start: number;
  length: number;
}

export function tokensOf({ ids, responseStart, answer }: Sequence, span: AnySpan | TokenChoice): Range {
  if (span === 'answer') return answer!;
  if (span === 'answer-end') return { start: answer!.end - 1, end: answer!.end };
  if (typeof span === 'object') {
    return { start: span.first === undefined ? 0 : answer!.end - 1 + span.first, end: answer!.end + span.last };
  }
  return { start: { all: 0, response: responseStart, last: ids.length - 1 }[span], end: ids.length };
}

/** A sequence that is not wanted gets an empty span. */
export function spansOf(
  sequences: Sequence[],
  { paths }: Pick<Tree, 'paths'>,
  span: AnySpan | TokenChoice,
  isWanted: (sequence: Sequence) => boolean = () => true,
): SpanNodes[] {
  return sequences.map((sequence, i) => {
    const { start, end } = isWanted(sequence) ? tokensOf(sequence, span) : { start: 0, end: 0 };
    const { responseStart, ids } = sequence;
    return { nodes: paths[i].subarray(start, end), start, responseStart, length: ids.length };
  });
}

export function responseNodes({ nodes, start, responseStart }: SpanNodes): Int32Array {
  return nodes.subarray(Math.max(0, responseStart - start));
}

export function distinctNodes(spans: SpanNodes[]): number[] {
  return [...new Set(spans.flatMap(({ nodes }) => [...nodes]))];
}

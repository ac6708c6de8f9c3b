import type { Sequence, Tree } from '@hallumetry/internals';
import type { TokenChoice } from '../types.js';
import type { SpanNodes } from './layer-reader.js';

export function firstToken({ ids, responseStart }: Sequence, tokens: TokenChoice): number {
  return { all: 0, response: responseStart, last: ids.length - 1 }[tokens];
}

export function spansOf(sequences: Sequence[], { paths }: Pick<Tree, 'paths'>, tokens: TokenChoice): SpanNodes[] {
  return paths.map((path, i) => ({ nodes: path.subarray(firstToken(sequences[i], tokens)), length: path.length }));
}

export function distinctNodes(spans: SpanNodes[]): number[] {
  return [...new Set(spans.flatMap(({ nodes }) => [...nodes]))];
}

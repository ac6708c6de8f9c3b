import { sum } from 'd3-array';
import { distinctNodes, responseNodes, type SpanNodes } from './spans.js';

/** What is kept of one layer's attention weights. */
export interface AttentionRows {
  /** By node: [heads, depth + 1]. */
  attention: Map<number, Float32Array>;
  /** By `shareKey`: [heads]. */
  promptShares: Map<string, Float64Array>;
}

/** The spans whose whole attention maps are needed, and those that need only each head's share on the prompt. */
export type AttentionRequest = Partial<Record<'attention' | 'promptShare', SpanNodes[]>>;

/** Two sequences may share a node and yet begin their responses at different tokens. */
export const shareKey = (node: number, responseStart: number): string => `${node} ${responseStart}`;

/** The nodes whose weights a pass must fetch, and the function that keeps what is needed of one node's. */
export function attentionKeeper(
  { attention = [], promptShare = [] }: AttentionRequest,
  heads: number,
): { nodes: number[]; keep(rows: AttentionRows, node: number, weights: Float32Array): void } {
  const whole = new Set(distinctNodes(attention));
  const starts = new Map<number, Set<number>>();
  for (const span of promptShare) {
    for (const node of responseNodes(span))
      starts.set(node, (starts.get(node) ?? new Set<number>()).add(span.responseStart));
  }
  return {
    nodes: [...new Set([...whole, ...starts.keys()])],
    keep(rows, node, weights) {
      if (whole.has(node)) rows.attention.set(node, weights);
      const seen = weights.length / heads;
      for (const start of starts.get(node) ?? []) {
        const shares = new Float64Array(heads).map((_, head) =>
          sum(weights.subarray(head * seen, head * seen + start)),
        );
        rows.promptShares.set(shareKey(node, start), shares);
      }
    },
  };
}

import type { LayerResults, SpanNodes } from '../measuring/layer-reader.js';
import { distinctNodes } from '../measuring/spans.js';

/** A layer's results for some nodes only, as data that can cross to the main thread. */
export interface KeptLayer extends Omit<LayerResults, 'stateOf'> {
  states: Map<number, Float32Array>;
}

/** What a chunk's pass gave, for use outside its worker. */
export interface Kept {
  /** One for each sequence. */
  spans: SpanNodes[];
  logProb: Float64Array[];
  /** By layer. */
  layers: Map<number, KeptLayer>;
}

/** Copies the hidden states of these spans, which the next layer will overwrite. */
export function keepLayer({ stateOf, logDiagonal, ...results }: LayerResults, spans: SpanNodes[]): KeptLayer {
  const states = new Map(distinctNodes(spans).map((node) => [node, stateOf(node).slice()]));
  return { ...results, logDiagonal: logDiagonal.slice(), states };
}

export function resultsOf({ states, ...layer }: KeptLayer): LayerResults {
  return { ...layer, stateOf: (node) => states.get(node)! };
}

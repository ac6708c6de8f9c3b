import type { Sequence } from '@hallumetry/internals/engine';
import { type AnySpan, type Internals, measures } from '@hallumetry/measures';
import type { LayerResults } from '../measuring/layer-reader.js';
import { distinctNodes, spansOf } from '../measuring/spans.js';
import type { Settings } from '../settings.js';
import type { TaskContext } from './context.js';
import { type Kept, keepLayer } from './kept.js';
import { layerMeasurer, type LayerScores } from './measure-layer.js';
import { forwardPass, treeOf } from './pass.js';

export interface ChunkToScore extends Omit<Settings, 'span'> {
  sequences: Sequence[];
  spans: readonly AnySpan[];
  /** Asks for the hidden state of the token that this many follow. */
  statesBeforeLast?: number;
  /** Asks for all the internals too, for statistics that cannot cross to a worker. */
  keep?: boolean;
  /** Asks for each layer to be handed over, and not measured here. */
  handsOver?: boolean;
}

/** What a pass gave. Its spans are every sequence's first span, then every sequence's second, and so on. */
export interface ChunkResults extends Omit<Kept, 'layers'> {
  measured: LayerScores[];
  /** By layer, for each sequence. */
  states: Map<number, Float32Array[]>;
  kept: Kept['layers'];
}

const WITHOUT_HIDDEN_STATES: (keyof Internals)[] = [
  'layer',
  'tokens',
  'width',
  'logDiagonal',
  'headDiagonal',
  'promptShare',
  'attention',
  'logProb',
];

/** Measures each sequence over each span, from one forward pass. */
export async function scoreChunk(task: ChunkToScore, context: TaskContext): Promise<ChunkResults> {
  const { sequences, layers, statistics, statesBeforeLast, keep } = task;
  const { width } = context.model;
  const reads = statistics.flatMap((name) => measures[name].reads);
  const readsHidden = reads.some((part) => !WITHOUT_HIDDEN_STATES.includes(part));
  const tree = treeOf(sequences, context);
  const spans = task.spans.flatMap((span) => spansOf(sequences, tree, span));
  const handsOver = task.handsOver && readsHidden;
  const nodes = keep || handsOver ? distinctNodes(spans) : [];
  const measure = layerMeasurer(statistics, spans, context);
  const results: Omit<ChunkResults, 'logProb'> = { spans, measured: [], states: new Map(), kept: new Map() };

  function onLayer(layer: LayerResults): void {
    if (handsOver) context.handOver({ statistics, spans, kept: keepLayer(layer, nodes, width) });
    else results.measured.push(measure(layer));
    if (keep) results.kept.set(layer.layer, keepLayer(layer, nodes, width));
    if (statesBeforeLast === undefined) return;
    results.states.set(
      layer.layer,
      tree.paths.map((path) => layer.stateOf(path.at(-1 - statesBeforeLast)!).slice()),
    );
  }

  const request = {
    layers,
    hidden: keep || readsHidden || statesBeforeLast !== undefined,
    onLayer,
    attention: keep || reads.includes('attention') ? spans : undefined,
    promptShare: keep || reads.includes('promptShare') ? spans : undefined,
    logProb: keep || reads.includes('logProb') ? spansOf(sequences, tree, 'response') : undefined,
  };
  return { ...results, logProb: await forwardPass(tree, request, context) };
}

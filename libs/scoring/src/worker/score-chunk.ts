import { buildTree, lengthThreshold, type Sequence } from '@hallumetry/internals/engine';
import { attentionScore } from '@hallumetry/statistics';
import { sum } from 'd3-array';
import type { Scores, Span, Statistic } from '../types.js';
import { finite, type TaskContext } from './context.js';
import { spectralScores, type SpectralScores } from './spectral-scores.js';
import { surprisals } from './surprisals.js';

export interface ChunkToScore {
  sequences: Sequence[];
  spans: readonly Span[];
  /** Asks for the hidden state of the token that this many follow. */
  statesBeforeLast?: number;
}

/** Each sequence's scores over each span, from one forward pass. */
export async function scoreChunk(
  { sequences, spans, statesBeforeLast }: ChunkToScore,
  context: TaskContext,
): Promise<Scores[][]> {
  const { model, settings, engine, checkStop, report } = context;
  const { layers } = settings;
  const wants = (statistic: Statistic): boolean => settings.statistics.includes(statistic);
  const tree = buildTree(
    sequences.map(({ ids }) => ids),
    lengthThreshold(model),
  );
  const nodes = spans.flatMap((span) =>
    tree.paths.map((path, i) => path.subarray(span === 'all' ? 0 : sequences[i].responseStart)),
  );
  const scoreSpectra = wants('hs') || wants('me') ? spectralScores(nodes, context) : undefined;
  const lastLayer = wants('nll') ? model.layers.length - 1 : Math.max(...layers);

  // Indexed by layer, then by sequence.
  const spectral: SpectralScores[][] = [];
  const attention: number[][] = [];
  const states: Float32Array[][] = [];
  let nll: number[] = [];
  for await (const { layer, hidden, logDiagonal } of engine.forward(tree, checkStop)) {
    if (layers.includes(layer) && scoreSpectra) spectral[layer] = scoreSpectra(hidden);
    if (layers.includes(layer) && wants('as')) {
      attention[layer] = nodes.map((span) => finite(attentionScore(atNodes(logDiagonal, span))));
    }
    if (layers.includes(layer) && statesBeforeLast !== undefined) {
      const nodes = tree.paths.map((path) => path.at(-1 - statesBeforeLast)!);
      states[layer] = nodes.map((node) => hidden.slice(node * model.width, (node + 1) * model.width));
    }
    if (layer === lastLayer) {
      if (wants('nll')) nll = (await surprisals(sequences, tree, hidden, context)).map((each) => sum(each));
      break;
    }
    report((layer + 1) / (lastLayer + 1));
  }

  return sequences.map((_, sequence) =>
    spans.map((span, at) => {
      const i = at * sequences.length + sequence;
      const scores: Scores = { tokens: nodes[i].length };
      if (wants('hs')) scores.hs = layers.map((layer) => spectral[layer][i].hs);
      if (wants('me')) scores.me = layers.map((layer) => spectral[layer][i].me!);
      if (wants('as')) scores.as = layers.map((layer) => attention[layer][i]);
      if (wants('nll')) scores.nll = nll[sequence];
      if (states.length > 0) scores.states = layers.map((layer) => states[layer][sequence]);
      if (scores.hs?.includes(null)) scores.warning = whyUndefined(scores, span, context);
      return scores;
    }),
  );
}

function atNodes(values: Float32Array, nodes: Int32Array): Float64Array {
  return new Float64Array(nodes.length).map((_, i) => values[nodes[i]]);
}

function whyUndefined({ tokens, hs }: Scores, span: Span, { model, settings }: TaskContext): string {
  const remedy = span === 'all' ? 'Pass --span response, or use ME or AS.' : 'Use ME or AS.';
  if (tokens > model.width) {
    return `HS is undefined: ${tokens} tokens are more than the model's ${model.width} channels. ${remedy}`;
  }
  const layers = settings.layers.filter((_, i) => hs![i] === null);
  return `HS is undefined at layer ${layers.join(', ')}: the hidden states are linearly dependent. ${remedy}`;
}

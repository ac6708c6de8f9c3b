import type { Architecture } from '../architecture.js';
import { finalNorm, withUpdate } from './block.js';
import { freeNow } from './free-now.js';
import { buildGraph, type Graph } from './graph.js';
import { evenParts, type Range } from './pack.js';
import { readElements } from './safetensors.js';
import { createSession, rowsOf, type Placement, type Tensor } from './session.js';
import { loadGroup, loadUpdates, type Weights } from './weights.js';

/** The next token's distribution at a node, asked about one token. */
export interface Prediction {
  node: number;
  token: number;
}

export interface Head {
  /** ln p(token | node), for each prediction. */
  logProbabilities(hidden: Float32Array, predictions: Prediction[], checkStop: () => void): Promise<number[]>;
  /** The likeliest next token at each node; of several, the first. */
  mostLikely(hidden: Float32Array, nodes: number[], checkStop: () => void): Promise<number[]>;
  release(): Promise<void>;
}

interface LogitTile {
  rows: Range;
  tokens: Range;
  /** The number of tokens. */
  size: number;
  /** Runs `logitSummary`, picking logits by their index in [rows, tokens]. */
  summary(picks: number[]): Promise<Record<string, Float32Array>>;
}

// The whole head of an 8B model is 2 GB in float32, so it is read this many tokens at a time.
const SLICE = 1024;

export async function createHead(
  model: Architecture,
  weights: Weights,
  placement: Placement,
  tileNodes: number,
): Promise<Head> {
  const { width, vocabulary } = model;
  const normalize = await createSession(finalNorm(model), placement);
  const summarize = await createSession(logitSummary(model, Boolean(weights.updates?.head)), placement);
  const normWeights = loadGroup(weights.finalNorm);
  const slice = new Float32Array(SLICE * width);
  const update: Record<string, Tensor> = {};
  if (weights.updates?.head) loadUpdates([['head', weights.updates.head]], update);
  const { 'head.b': wholeB } = update;

  /** Walks the logits of these nodes, a tile of them and a slice of the vocabulary at a time. */
  async function* tiles(hidden: Float32Array, nodes: number[], checkStop: () => void): AsyncGenerator<LogitTile> {
    const rowTiles = evenParts({ start: 0, end: nodes.length }, tileNodes);
    const states = new Float32Array(nodes.length * width);
    nodes.forEach((node, row) => states.set(hidden.subarray(node * width, (node + 1) * width), row * width));
    for (const { start, end } of rowTiles) {
      const { output } = await normalize.run({ ...normWeights, hidden: rowsOf(states, width, start, end) });
      states.set(output, start * width);
    }
    for (const tokens of evenParts({ start: 0, end: vocabulary }, SLICE)) {
      const size = tokens.end - tokens.start;
      readElements(weights.head, slice.subarray(0, size * width), tokens.start * width);
      if (wholeB) update['head.b'] = rowsOf(wholeB.data, wholeB.shape[1], tokens.start, tokens.end);
      for (const rows of rowTiles) {
        checkStop();
        const inputs = { hidden: rowsOf(states, width, rows.start, rows.end), slice: rowsOf(slice, width, 0, size) };
        // The closing 0 keeps the tensor from being empty, which not every provider accepts.
        const summary: LogitTile['summary'] = (picks) =>
          summarize.run({
            ...inputs,
            ...update,
            picks: { data: Int32Array.from([...picks, 0]), shape: [picks.length + 1] },
          });
        yield { rows, tokens, size, summary };
      }
    }
    freeNow([states]);
  }

  return {
    async logProbabilities(hidden, predictions, checkStop) {
      // Siblings share their parent's logits.
      const nodes = [...new Set(predictions.map(({ node }) => node))];
      const rowOf = new Map(nodes.map((node, row) => [node, row]));
      const cells = predictions.map(({ node, token }) => ({ row: rowOf.get(node)!, token, logit: NaN }));
      const logTotals = new Float64Array(nodes.length).fill(-Infinity);
      for await (const { rows, tokens, size, summary } of tiles(hidden, nodes, checkStop)) {
        const asked = cells.filter(({ row, token }) => within(tokens, token) && within(rows, row));
        const picks = asked.map(({ row, token }) => (row - rows.start) * size + token - tokens.start);
        const { picked, top, topShare } = await summary(picks);
        asked.forEach((cell, i) => (cell.logit = picked[i]));
        top.forEach((logit, i) => {
          logTotals[rows.start + i] = logAddExp(logTotals[rows.start + i], logit - Math.log(topShare[i]));
        });
      }
      return cells.map(({ row, logit }) => logit - logTotals[row]);
    },

    async mostLikely(hidden, nodes, checkStop) {
      const best = nodes.map(() => ({ token: NaN, logit: -Infinity }));
      for await (const { rows, tokens, size, summary } of tiles(hidden, nodes, checkStop)) {
        const { picked, top } = await summary([...Array((rows.end - rows.start) * size).keys()]);
        top.forEach((logit, i) => {
          if (!(logit > best[rows.start + i].logit)) return;
          best[rows.start + i] = { token: tokens.start + picked.indexOf(logit, i * size) - i * size, logit };
        });
      }
      return best.map(({ token }) => token);
    },

    async release() {
      await Promise.all([normalize.release(), summarize.release()]);
    },
  };
}

function within({ start, end }: Range, index: number): boolean {
  return index >= start && index < end;
}

/** Over one slice of the vocabulary: the logits asked for, and each row's largest logit with its share of the softmax. */
function logitSummary({ logitScale, logitCap }: Architecture, isAdapted: boolean): Graph {
  return buildGraph((g) => {
    const hidden = g.input('hidden');
    const product = g.op('Gemm', [hidden, g.input('slice')], { transB: 1 });
    const scaled = g.scale(isAdapted ? withUpdate(g, hidden, product, 'head') : product, logitScale);
    const logits = logitCap ? g.scale(g.op('Tanh', [g.scale(scaled, 1 / logitCap)]), logitCap) : scaled;
    return {
      picked: g.op('Gather', [g.reshape(logits, [-1]), g.input('picks', 'int32')]),
      top: g.op('ReduceMax', [logits], { axes: [1] }),
      topShare: g.op('ReduceMax', [g.op('Softmax', [logits], { axis: -1 })], { axes: [1] }),
    };
  });
}

function logAddExp(a: number, b: number): number {
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}

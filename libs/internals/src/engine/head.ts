import type { Architecture } from '../architecture.js';
import { finalNorm } from './block.js';
import { buildGraph, type Graph } from './graph.js';
import { evenParts } from './pack.js';
import { readElements } from './safetensors.js';
import { createSession, rowsOf, type Placement } from './session.js';
import { loadGroup, type Weights } from './weights.js';

/** The next token's distribution at a node, asked about one token. */
export interface Prediction {
  node: number;
  token: number;
}

export interface Head {
  /** ln p(token | node), for each prediction. */
  logProbabilities(hidden: Float32Array, predictions: Prediction[], checkStop: () => void): Promise<Float64Array>;
  release(): Promise<void>;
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
  const project = await createSession(sliceLogits(model), placement);
  const normWeights = loadGroup(weights.finalNorm);
  const slice = new Float32Array(SLICE * width);

  return {
    async logProbabilities(hidden, predictions, checkStop) {
      // Siblings share their parent's logits.
      const rowOfNode = new Map([...new Set(predictions.map(({ node }) => node))].map((node, row) => [node, row]));
      const gathered = new Float32Array(rowOfNode.size * width);
      for (const [node, row] of rowOfNode) gathered.set(hidden.subarray(node * width, (node + 1) * width), row * width);
      const { output: normed } = await normalize.run({ ...normWeights, hidden: rowsOf(gathered, width) });

      const rows = predictions.map(({ node }) => rowOfNode.get(node)!);
      const logits = new Float64Array(predictions.length);
      const logTotals = new Float64Array(rowOfNode.size).fill(-Infinity);
      for (const tokens of evenParts({ start: 0, end: vocabulary }, SLICE)) {
        const size = tokens.end - tokens.start;
        readElements(weights.head, slice.subarray(0, size * width), tokens.start * width);
        const inSlice = [...predictions.keys()].filter(
          (i) => predictions[i].token >= tokens.start && predictions[i].token < tokens.end,
        );
        for (const { start, end } of evenParts({ start: 0, end: rowOfNode.size }, tileNodes)) {
          checkStop();
          const asked = inSlice.filter((i) => rows[i] >= start && rows[i] < end);
          // The closing 0 keeps the tensor from being empty, which not every provider accepts.
          const picks = [...asked.map((i) => (rows[i] - start) * size + predictions[i].token - tokens.start), 0];
          const { picked, top, topShare } = await project.run({
            hidden: rowsOf(normed, width, start, end),
            slice: rowsOf(slice, width, 0, size),
            picks: { data: Int32Array.from(picks), shape: [picks.length] },
          });
          asked.forEach((i, at) => (logits[i] = picked[at]));
          for (let row = start; row < end; row++) {
            logTotals[row] = logAddExp(logTotals[row], top[row - start] - Math.log(topShare[row - start]));
          }
        }
      }
      return logits.map((logit, i) => logit - logTotals[rows[i]]);
    },
    async release() {
      await Promise.all([normalize.release(), project.release()]);
    },
  };
}

/** Over one slice of the vocabulary: the logits asked for, and each row's largest logit with its share of the softmax. */
function sliceLogits({ logitScale, logitCap }: Architecture): Graph {
  return buildGraph((g) => {
    const scaled = g.scale(g.op('Gemm', [g.input('hidden'), g.input('slice')], { transB: 1 }), logitScale);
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

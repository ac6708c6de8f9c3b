// The one decoder block that every family shares, as three graphs. Attention stands alone because it has no
// weights and wants few nodes at a time, while the matrix products on either side of it want many.
import type { Activation, Architecture, Linear } from '../architecture.js';
import { buildGraph, type Builder, type Graph, type Value } from './graph.js';

/** hidden [nodes, width] -> query, key and value [nodes, heads, headWidth], rotated to their positions. */
export function beforeAttention(model: Architecture): Graph {
  return buildGraph((g) => {
    const { inputNorm, headNorms } = model.attention;
    const [query, key, value] = projectHeads(g, model, norm(g, model, g.input('hidden'), inputNorm));
    const prepare = (x: Value, headNorm?: string): Value =>
      rotate(g, model, norm(g, model, x, headNorm, model.headWidth));
    return { query: prepare(query, headNorms?.query), key: prepare(key, headNorms?.key), value };
  });
}

/**
 * A pack's queries over the keys that its mask lets each see -> attended, and the mean over heads of ln A[j,j].
 * With `maps`, also the weights [heads, nodes, keys].
 */
export function attention({ heads, keyValueHeads, headWidth }: Architecture, maps = false): Graph {
  return buildGraph((g) => {
    const grouped = (x: Value, group: number, axes: number[]): Value =>
      g.transpose(g.reshape(x, [-1, keyValueHeads, group, headWidth]), axes);
    const query = grouped(g.mul(g.input('query'), g.input('scale')), heads / keyValueHeads, [1, 2, 0, 3]);
    const key = grouped(g.input('key'), 1, [1, 2, 3, 0]);
    const value = grouped(g.input('value'), 1, [1, 2, 0, 3]);

    const scores = g.add(g.op('MatMul', [query, key]), g.input('mask')); // [keyValueHeads, group, nodes, keys]
    const weights = g.op('Softmax', [scores], { axis: -1 });
    const attended = g.transpose(g.op('MatMul', [weights, value]), [2, 0, 1, 3]);

    // A[j,j] can underflow, but a row's largest weight cannot, and their logs differ as their scores do.
    const rowMax = (x: Value): Value => g.reshape(g.op('ReduceMax', [x], { axes: [3] }), [heads, -1]);
    const ownScore = g.op('Gather', [g.reshape(scores, [heads, -1]), g.input('diagonal', 'int32')], { axis: 1 });
    const logDiagonal = g.add(g.op('Sub', [ownScore, rowMax(scores)]), g.op('Log', [rowMax(weights)]));
    return { attended, logDiagonal: g.op('ReduceMean', [logDiagonal], { axes: [0] }), ...(maps && { weights }) };
  });
}

/** hidden and attended -> the block's output [nodes, width]. */
export function afterAttention(model: Architecture): Graph {
  return buildGraph((g) => {
    const { attention, mlp, width, heads, headWidth, mlpWidth } = model;
    const residual = (x: Value, update: Value, outputNorm?: string): Value =>
      g.add(x, g.scale(norm(g, model, update, outputNorm), model.residualScale));

    const attended = linear(g, model, g.input('attended'), attention.output, heads * headWidth, width);
    const mixed = residual(g.input('hidden'), attended, attention.outputNorm);
    const expanded = expand(g, model, norm(g, model, mixed, mlp.inputNorm));
    return { output: residual(mixed, linear(g, model, expanded, mlp.output, mlpWidth, width), mlp.outputNorm) };
  });
}

/** The last block's output -> what the head reads. */
export function finalNorm(model: Architecture): Graph {
  return buildGraph((g) => ({ output: norm(g, model, g.input('hidden'), model.modules.finalNorm) }));
}

/** Normalizes the last axis; a family that has no norm in this place gives no name. */
function norm(g: Builder, model: Architecture, x: Value, name?: string, size = model.width): Value {
  if (name === undefined) return x;
  const { kind, epsilon, weightOffset } = model.norm;
  const mean = (y: Value): Value => g.op('ReduceMean', [y], { axes: [-1] });
  const centred = kind === 'layer' ? g.op('Sub', [x, mean(x)]) : x;
  const spread = g.op('Sqrt', [g.add(mean(g.mul(centred, centred)), g.scalar(epsilon))]);
  const weight = g.weight(`${name}.weight`, [size]);
  const scaled = g.mul(g.op('Div', [centred, spread]), weightOffset ? g.add(weight, g.scalar(weightOffset)) : weight);
  return kind === 'layer' ? g.add(scaled, g.weight(`${name}.bias`, [size])) : scaled;
}

function linear(g: Builder, model: Architecture, x: Value, { name, bias }: Linear, from: number, to: number): Value {
  const transposed = model.matrices === 'out-in';
  const weight = g.weight(`${name}.weight`, transposed ? [to, from] : [from, to]);
  const product = g.op('Gemm', [x, weight], { transB: Number(transposed) });
  const output = bias ? g.add(product, g.weight(`${name}.bias`, [to])) : product;
  return model.adapted?.includes(name) ? withUpdate(g, x, output, name) : output;
}

/** A linear's output for x, plus an adapter's scale·BAx. */
export function withUpdate(g: Builder, x: Value, output: Value, name: string): Value {
  const reduced = g.mul(g.op('Gemm', [x, g.input(`${name}.a`)], { transB: 1 }), g.input(`${name}.scale`)); // [nodes, rank]
  return g.add(output, g.op('Gemm', [reduced, g.input(`${name}.b`)], { transB: 1 }));
}

function projectHeads(g: Builder, model: Architecture, x: Value): Value[] {
  const { width, heads, keyValueHeads, headWidth } = model;
  const { input } = model.attention;
  const counts = [heads, keyValueHeads, keyValueHeads];
  const sizes = counts.map((count) => count * headWidth);
  const byHead = (parts: Value[]): Value[] => parts.map((part, i) => g.reshape(part, [-1, counts[i], headWidth]));
  if (input.layout === 'separate') {
    return byHead([input.query, input.key, input.value].map((each, i) => linear(g, model, x, each, width, sizes[i])));
  }
  const fused = linear(g, model, x, input.fused, width, (heads + 2 * keyValueHeads) * headWidth);
  return input.layout === 'stacked'
    ? byHead(g.split(fused, sizes))
    : g.split(g.reshape(fused, [-1, heads, 3 * headWidth]), [headWidth, headWidth, headWidth]);
}

/** x·cos + (x with its halves swapped)·sin. The tables carry the signs, and 1 and 0 for channels that do not turn. */
function rotate(g: Builder, { layers, headWidth }: Architecture, x: Value): Value {
  const half = layers.find(({ rotary }) => rotary)?.rotary?.frequencies.length;
  if (half === undefined) return x;
  const [first, second, ...rest] = g.split(x, [half, half, headWidth - 2 * half].filter(Boolean));
  const swapped = g.op('Concat', [second, first, ...rest], { axis: -1 });
  return g.add(g.mul(x, g.input('cos')), g.mul(swapped, g.input('sin')));
}

/** The MLP up to its last projection: [nodes, mlpWidth]. */
function expand(g: Builder, model: Architecture, x: Value): Value {
  const { width, mlpWidth } = model;
  const { input, activation } = model.mlp;
  const project = (each: Linear, to = mlpWidth): Value => linear(g, model, x, each, width, to);
  if (input.layout === 'ungated') return activations[activation](g, project(input.up));
  const [gate, up] =
    input.layout === 'separate'
      ? [project(input.gate), project(input.up)]
      : g.split(project(input.fused, 2 * mlpWidth), [mlpWidth, mlpWidth]);
  return g.mul(activations[activation](g, gate), up);
}

const activations: Record<Activation, (g: Builder, x: Value) => Value> = {
  relu: (g, x) => g.op('Relu', [x]),
  silu: (g, x) => g.mul(x, g.op('Sigmoid', [x])),
  gelu: (g, x) => g.mul(g.scale(x, 0.5), g.add(g.op('Erf', [g.scale(x, Math.SQRT1_2)]), g.scalar(1))),
  'gelu-tanh': (g, x) => {
    const cubic = g.add(x, g.scale(g.mul(g.mul(x, x), x), 0.044715));
    return g.mul(g.scale(x, 0.5), g.add(g.op('Tanh', [g.scale(cubic, Math.sqrt(2 / Math.PI))]), g.scalar(1)));
  },
};

import { basename } from 'node:path';
import type { Architecture, ByteType } from '../architecture.js';
import { freeNow } from './free-now.js';
import { buildGraph, type Graph } from './graph.js';
import { type Rounded, rounded } from './products.js';
import { evenParts } from './range.js';
import { readElements, type StoredTensor } from './safetensors.js';
import { rowsOf, type InputTensor } from './inputs.js';
import { createSession, type Placement } from './session.js';

/** A checkpoint's matrix, or some rows of its head. */
export interface Matrix extends StoredTensor {
  layout: Architecture['matrices'];
}

/** Names a matrix within its checkpoint, wherever that lies. */
export const keyOf = ({ file, offset, shape }: Matrix): string => `${basename(file)}:${offset}:${shape.join('x')}`;

export const sidesOf = ({ shape, layout }: Matrix): [from: number, to: number] =>
  layout === 'in-out' ? [shape[0], shape[1]] : [shape[1], shape[0]];

function roundingGraph(from: number, layout: Matrix['layout'], type: ByteType): Graph {
  return buildGraph((g) => {
    const rows = layout === 'in-out' ? g.transpose(g.input('matrix'), [1, 0]) : g.input('matrix');
    const { bytes, steps } = rounded(g, rows, from, type);
    // A byte cannot hold a NaN, so the row's step does.
    const nanOrZero = g.mul(g.op('ReduceMean', [rows], { axes: [1] }), g.scalar(0));
    return { bytes: g.transpose(bytes, [1, 0]), steps: g.add(steps, nanOrZero) };
  });
}

// Few enough that rounding takes little memory, and stays in the processor's cache.
const CHANNELS_AT_ONCE = 256;

/** `bytes` is [from, to], and `steps` is [to]. */
export async function roundMatrix(
  matrix: Matrix,
  placement: Placement,
  type: ByteType = 'uint8',
): Promise<Rounded<InputTensor>> {
  const [from, to] = sidesOf(matrix);
  const [bytes, steps] = [new (type === 'int8' ? Int8Array : Uint8Array)(from * to), new Float32Array(to)];
  // Only in this layout do some output channels lie together in the file.
  const channels = matrix.layout === 'out-in' ? Math.min(to, CHANNELS_AT_ONCE) : to;
  const buffer = new Float32Array(channels * from);
  const session = await createSession(roundingGraph(from, matrix.layout, type), placement);
  try {
    for (const { start, end } of evenParts({ start: 0, end: to }, channels)) {
      const count = end - start;
      const data = buffer.subarray(0, count * from);
      readElements(matrix, data, start * from);
      const part = await session.run({ matrix: rowsOf(data, matrix.shape[1]) });
      steps.set(part.steps, start);
      for (let row = 0; row < from; row++)
        bytes.set(part.bytes.subarray(row * count, (row + 1) * count), row * to + start);
      freeNow([part.bytes]);
    }
  } finally {
    await session.release();
  }
  return { bytes: { data: bytes, shape: [from, to] }, steps: { data: steps, shape: [to] } };
}

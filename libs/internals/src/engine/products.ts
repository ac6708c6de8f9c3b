// The products of activations with a checkpoint's matrices, in each precision.
import type { Precision } from '@hallumetry/setup';
import type { Architecture, ByteType } from '../architecture.js';
import type { Builder, Value } from './graph.js';

/** Raise it when `rounded` changes. Converted files and cached scores of another format are never read. */
export const INT8_FORMAT = 1;

/** x [nodes, from] times the matrix of this name: [nodes, to]. */
export type Product = (name: string, to: number) => Value;

type Multiplier = (g: Builder, x: Value, from: number, how: Pick<Architecture, 'matrices' | 'byteType'>) => Product;

/** Makes x ready once for all the matrices that read it. */
export const multipliers: Record<Precision, Multiplier> = {
  float32: (g, x, from, how) => (name, to) => {
    const transposed = how.matrices === 'out-in';
    const weight = g.weight(`${name}.weight`, transposed ? [to, from] : [from, to]);
    return g.op('Gemm', [x, weight], { transB: Number(transposed) });
  },
  int8(g, x, from, { byteType = 'uint8' }) {
    const rows = rounded(g, x, from, 'uint8');
    return (name) =>
      integerProduct(g, rows, { bytes: g.input(`${name}.bytes`, byteType), steps: g.input(`${name}.steps`) }, byteType);
  },
};

export type Rounded<Part> = Record<'bytes' | 'steps', Part>;

const zeroOf = (g: Builder, type: ByteType): Value => g.byte(type === 'int8' ? 0 : 128, type);
export const LARGEST = 127;
// A row of zeros needs a step too.
const LEAST_STEP = 1e-30;
const ROTATED_TOGETHER = 128;

/** Unsigned [nodes, from] with steps [nodes, 1], times [from, to] of that `type` with steps [to]. */
export function integerProduct(g: Builder, x: Rounded<Value>, matrix: Rounded<Value>, type: ByteType): Value {
  const zeros = [zeroOf(g, 'uint8'), zeroOf(g, type)];
  return g.op('com.microsoft.MatMulIntegerToFloat', [x.bytes, matrix.bytes, x.steps, matrix.steps, ...zeros]);
}

/**
 * The rows of x [rows, width], rotated and rounded: bytes [rows, width] and steps [rows, 1]. Each row has its own step,
 * so no token depends on another. A matrix is rounded alike, a row for each output channel, and the rotations cancel.
 */
export function rounded(g: Builder, x: Value, width: number, type: ByteType): Rounded<Value> {
  const turned = rotated(g, x, width);
  const extreme = (operator: string): Value => g.op(operator, [turned], { axes: [1] });
  const largest = g.op('Max', [extreme('ReduceMax'), g.op('Neg', [extreme('ReduceMin')])]);
  const steps = g.add(g.scale(largest, 1 / LARGEST), g.scalar(LEAST_STEP));
  const byRow = g.reshape(steps, [-1]);
  const zeros = g.op('Expand', [zeroOf(g, type), g.op('Shape', [byRow])]);
  return { bytes: g.op('QuantizeLinear', [turned, byRow, zeros], { axis: 0 }), steps };
}

/** An orthogonal Hadamard matrix spreads a channel of outsize values over its block (Ashkboos et al. 2024, QuaRot). */
function rotated(g: Builder, x: Value, width: number): Value {
  // The largest power of two that divides the width.
  const size = Math.min(ROTATED_TOGETHER, width & -width);
  let signs = [[1]];
  while (signs.length < size) {
    signs = [...signs.map((row) => [...row, ...row]), ...signs.map((row) => [...row, ...row.map((sign) => -sign)])];
  }
  const hadamard = g.scale(g.reshape(g.list(signs.flat()), [size, size]), 1 / Math.sqrt(size));
  return g.reshape(g.op('MatMul', [g.reshape(x, [-1, size]), hadamard]), [-1, width]);
}

import { buildGraph } from './graph.js';
import { createSession, rowsOf } from './session.js';

export interface DotProducts {
  /** A·Bᵀ, for row-major matrices of this width. */
  compute(a: Float64Array, b: Float64Array, width: number): Promise<Float64Array>;
  release(): Promise<void>;
}

/** In float64, and so always on the CPU: a Gram matrix in float32 moves HS by more than a wrong answer does. */
export async function createDotProducts(threads: number): Promise<DotProducts> {
  const graph = buildGraph(
    (g) => ({ product: g.op('Gemm', [g.input('a', 'float64'), g.input('b', 'float64')], { transB: 1 }) }),
    'float64',
  );
  const session = await createSession<Float64Array>(graph, { device: 'cpu', threads });
  return {
    compute: async (a, b, width) => (await session.run({ a: rowsOf(a, width), b: rowsOf(b, width) })).product,
    release: session.release,
  };
}

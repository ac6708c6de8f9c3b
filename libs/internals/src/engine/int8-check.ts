import { option } from '@hallumetry/messages';
import type { ByteType } from '../architecture.js';
import { buildGraph } from './graph.js';
import { integerProduct, LARGEST } from './products.js';
import { rowsOf } from './inputs.js';
import { createSession } from './session.js';

const SIZE = 64;

/** Whether the largest bytes multiply exactly, with streamed weights and with resident ones. */
async function isExact(type: ByteType): Promise<boolean> {
  const graph = buildGraph((g) => {
    const [rows, columns] = [g.input('x', 'uint8'), g.input('matrix', type)].map((bytes) => ({
      bytes,
      steps: g.scalar(1),
    }));
    return { product: integerProduct(g, rows, columns, type) };
  });
  const x = rowsOf(new Uint8Array(SIZE * SIZE).fill(255), SIZE);
  const matrix = type === 'int8' ? rowsOf(new Int8Array(SIZE * SIZE).fill(LARGEST), SIZE) : x;
  for (const resident of [new Map(), new Map([['matrix', matrix]])]) {
    const session = await createSession(graph, { device: 'cpu', threads: 1 }, resident);
    const { product } = await session.run({ x, matrix }).finally(session.release);
    if (product.some((value) => value !== SIZE * LARGEST ** 2)) return false;
  }
  return true;
}

/**
 * Only signed weights get ONNX Runtime's VNNI kernel. On x86 without VNNI their kernel adds pairs of products in 16
 * bits, which saturate, so there the weights are unsigned.
 */
export async function fastestExactBytes(): Promise<ByteType> {
  for (const type of ['int8', 'uint8'] as const) if (await isExact(type)) return type;
  throw new Error(
    `This processor's int8 products overflow, so every score would be wrong. Use ${option('precision', 'float32')}.`,
  );
}

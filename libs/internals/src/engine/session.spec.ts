import { expect, it, onTestFinished } from 'vitest';
import { buildGraph } from './graph.js';
import { createSession, rowsOf } from './session.js';

it("gives back a run's outputs at the next run, and leaves the inputs alone", async () => {
  const doubling = buildGraph((g) => ({ doubled: g.scale(g.input('x'), 2) }));
  const session = await createSession(doubling, { device: 'cpu', threads: 1 });
  onTestFinished(() => session.release());
  const x = rowsOf(Float32Array.of(1, 2), 2);

  const first = await session.run({ x });
  expect([...first.doubled]).toEqual([2, 4]);
  const second = await session.run({ x });
  expect([first.doubled.buffer.byteLength, [...second.doubled]]).toEqual([0, [2, 4]]);
});

import { range, sum } from 'd3-array';
import { expect, it } from 'vitest';
import { planChunks } from './chunks.js';

const plan = { chunkNodes: 2048, workers: 1, threshold: Infinity, extraNodes: () => 0 };
const branches = (context, count) =>
  range(count).map((branch) => ({
    ids: Int32Array.from([...range(900).fill(context), ...range(50).fill(100 + branch)]),
    responseStart: 900,
  }));

it('runs a long context once, though equal chunks would part its branches', () => {
  const chunks = planChunks(
    [1, 2, 3, 4, 5].flatMap((context) => branches(context, 8)),
    plan,
  );
  expect(sum(chunks, ({ nodes }) => nodes)).toBe(5 * (900 + 8 * 50));
});

it('parts branches that are too many for one chunk', () => {
  const chunks = planChunks(
    [1, 2].flatMap((context) => branches(context, 200)),
    plan,
  );
  expect(Math.max(...chunks.map(({ nodes }) => nodes))).toBeLessThan(2 * plan.chunkNodes);
});

it('runs the same tokens once, though two things are asked of them', () => {
  const [sequence] = branches(1, 1);
  expect(planChunks([sequence, { ...sequence, stateTokens: [[901]] }], plan)).toMatchObject([{ nodes: 950 }]);
});

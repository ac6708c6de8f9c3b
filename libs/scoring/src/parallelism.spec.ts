import { expect, it } from 'vitest';
import { planParallelism } from './parallelism.js';

it.each([
  ['135M', 3.5e6, 2, { workers: 2, threads: 1 }],
  ['1.7B', 67e6, 2, { workers: 2, threads: 1 }],
  ['1.7B', 67e6, 16, { workers: 2, threads: 8 }],
  ['8B', 218e6, 16, { workers: 1, threads: 16 }],
])('holds few enough blocks of a %s model (%d parameters) on %d cores', (_, blockParameters, cores, plan) => {
  expect(planParallelism('cpu', blockParameters, cores)).toMatchObject(plan);
});

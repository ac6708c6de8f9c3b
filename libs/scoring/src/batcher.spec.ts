import { expect, it } from 'vitest';
import { createBatcher } from './batcher.js';

const chunk = (...firsts) => firsts.map((first) => ({ ids: Int32Array.of(first, 0), responseStart: 1 }));

/** A model that answers with each sequence's first token, and fails on 13. */
function setUp(chunkNodes = 100, onPass = () => {}) {
  const passes = [];
  const batched = createBatcher({ chunkNodes, threshold: Infinity }, 1);
  const run = async (sequences, { signal }) => {
    const firsts = sequences.map(({ ids }) => ids[0]);
    passes.push(firsts);
    await onPass(signal);
    signal.throwIfAborted();
    if (firsts.includes(13)) throw new Error('unlucky');
    return firsts;
  };
  return { passes, call: (firsts, options = {}, kind = {}) => batched(kind, run)(chunk(...firsts), options) };
}

it('joins chunks of one kind up to the size of a chunk, and gives each its own results', async () => {
  const { passes, call } = setUp(6);
  const results = await Promise.all([call([5, 7]), call([2], {}, { other: true }), call([6]), call([1])]);
  expect(results).toEqual([[5, 7], [2], [6], [1]]);
  expect(passes).toEqual([[5, 6, 7], [2], [1]]);
});

it('fails only the call whose text failed the pass', async () => {
  const { call } = setUp();
  const results = await Promise.allSettled([call([1]), call([13]), call([2])]);
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([[1], 'unlucky', [2]]);
});

it('goes on with a pass for as long as any call wants it', async () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const stopped = [];
  const { call } = setUp(100, (signal) => {
    (first.signal.aborted ? second : first).abort('left');
    stopped.push(signal.aborted);
  });
  const both = await Promise.allSettled([call([1], { signal: first.signal }), call([2], { signal: second.signal })]);
  expect(both.map(({ value, reason }) => value ?? reason)).toEqual(['left', [2]]);
  await expect(call([3], { signal: second.signal })).rejects.toBe('left');
  expect(stopped).toEqual([false, true]);
});

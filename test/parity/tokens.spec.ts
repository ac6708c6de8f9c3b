import { openCheckpoint } from '@hallumetry/internals';
import { expect, it } from 'vitest';
import { inputs, published, tiny } from './cases.js';

it.each([...tiny, ...published])("$name gives Python's token ids", async ({ model, pairs, sequences, awkward }) => {
  const tokenizer = await (await openCheckpoint(model)).loadTokenizer();
  const encode = (pair) => {
    const { ids, responseStart } = tokenizer.encode(pair);
    return { ids: [...ids], responseStart };
  };
  expect(pairs.map(encode)).toEqual(sequences);
  expect(inputs.awkward.map((text) => encode({ prompt: text, response: text }))).toEqual(awkward);
});

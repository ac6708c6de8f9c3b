import { expect, it } from 'vitest';
import { boundaryIds, describe, FAMILIES } from '../../libs/internals/src/families/index.js';
import { expected, inputs } from './cases.js';

/** Frequency i of n is base^(−i/n). */
const baseOf = ({ frequencies }) => Number((frequencies[frequencies.length / 2] ** -2).toPrecision(5));

it.each(Object.keys(FAMILIES))('%s has a tiny checkpoint and the defaults of transformers', (model_type) => {
  const model = describe({ model_type });
  const { bos = null, eos = null } = boundaryIds({ model_type });
  expect({
    ...model,
    epsilon: model.norm.epsilon,
    windows: model.layers.map(({ window }) => window ?? null),
    bases: model.layers.map(({ rotary }) => (rotary ? baseOf(rotary) : null)),
    bos,
    eos,
  }).toMatchObject(expected('defaults')[model_type]);
});

it.each(Object.keys(inputs.rotaries))("%s rotary frequencies are rounded as PyTorch's are", (scheme) => {
  const { frequencies, amplitude } = describe(inputs.rotaries[scheme]).layers[0].rotary;
  const pytorch = expected('rotaries')[scheme];
  // PyTorch's pow is itself off by one in the last place now and then.
  const errors = pytorch.frequencies.map((frequency, i) => Math.abs(frequencies[i] / frequency - 1));
  expect(frequencies).toHaveLength(errors.length);
  expect(Math.max(...errors)).toBeLessThan(2 ** -22);
  expect(errors.filter((error) => error > 0).length).toBeLessThanOrEqual(1);
  expect(amplitude).toBeCloseTo(pytorch.amplitude, 12);
});

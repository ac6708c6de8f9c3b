import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { crossValidate } from './cross-validate.js';
import { applyProbe, trainProbe } from './linear-probe.js';

const { fits, nested } = JSON.parse(readFileSync(new URL('../../fixtures/probe.json', import.meta.url), 'utf8'));
const near = (risks) => risks.map((risk) => expect.closeTo(risk, 3));

describe('trainProbe', () => {
  it.each([0, 1, 2, 3])(
    "gives scikit-learn's probabilities, also on five rows that it has not seen (case %i)",
    (at) => {
      const { states, labels, penalty, risks } = fits[at];
      const probe = trainProbe(states.slice(5), labels.slice(5), penalty);
      expect(states.map((state) => applyProbe(probe, state))).toEqual(near(risks));
    },
  );

  it('is undecided where every state is the same', () => {
    const probe = trainProbe([[1], [1], [1]], [true, false, false], 1);
    expect(applyProbe(probe, [1])).toBeCloseTo(0.5);
  });

  it('refuses a state that is not a number', () => {
    expect(() => trainProbe([[1], [NaN]], [true, false], 1)).toThrow(/finite/);
  });
});

describe('crossValidate', () => {
  const { states, labels, folds } = nested;

  it('makes the choices and gives the probabilities of the same procedure in scikit-learn', async () => {
    const [result] = await crossValidate({ states, labellings: [labels], folds });
    const { risks, foldLayers, layer, penalty } = nested;
    expect(result).toMatchObject({ risks: near(risks), foldLayers, layer, penalty });
  });

  it("scores a row without its fold's labels or other states", async () => {
    const flipped = labels.map((label, row) => label !== (folds[row] === 0));
    const moved = states.map((layer) =>
      layer.map((state, row) => (row > 0 && folds[row] === 0 ? state.map((x) => 9 * x) : state)),
    );
    const [before] = await crossValidate({ states, labellings: [labels], folds });
    const [after] = await crossValidate({ states: moved, labellings: [flipped], folds });
    expect(after.risks[0]).toBe(before.risks[0]);
    expect(after.risks[1]).not.toBe(before.risks[1]);
  });

  it('stops when told to', async () => {
    await expect(crossValidate({ states, labellings: [labels], folds }, AbortSignal.abort())).rejects.toThrow(/abort/);
  });
});

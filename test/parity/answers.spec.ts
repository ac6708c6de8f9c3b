import { describe, expect, it } from 'vitest';
import { expected, expectParity, freshScorer, residentScorer, tiny } from './cases.js';

const { prompts, maxTokens, models } = expected('answers');

describe.each(Object.keys(models))('%s', (name) => {
  const model = tiny.find((each) => each.name === name)?.model ?? name;

  it("answers with PyTorch's greedy tokens", async () => {
    const scorer = await freshScorer({ model });
    const answers = await scorer.generate(
      prompts.map((prompt) => ({ prompt })),
      { maxTokens },
    );
    expect(answers).toMatchObject(models[name].answers);
  });

  it("keeps PyTorch's hidden state at the response's last token", async () => {
    const scorer = await freshScorer({ model, states: true, layers: [0] });
    const [{ states }] = await scorer.score([{ prompt: prompts[0], response: 'Z' }]);
    expect([...states[0].subarray(0, 8)]).toEqual(models[name].state.map((value) => expect.closeTo(value, 4)));
  });
});

it("has an answer that passes longrope's limit of 18 tokens, and one that ends its turn", () => {
  const { promptTokens, answers } = models.phi3;
  expect(promptTokens.some((tokens, i) => tokens < 18 && tokens + answers[i].ids.length > 20)).toBe(true);
  expect(Object.values(models).flatMap(({ answers }) => answers.map(({ finished }) => finished))).toContain(true);
});

it.each(tiny)(
  '$name scores responses to the prompts that it has just answered as PyTorch does',
  async ({ model, pairs, scores }) => {
    const scorer = await residentScorer({ model, span: 'response' });
    const scored = [];
    async function onAnswers(answers) {
      const places = [...answers.keys()];
      (await scorer.score(places.map((place) => pairs[place]))).forEach((each, i) => (scored[places[i]] = each));
    }
    await scorer.generate(
      pairs.map(({ prompt }) => ({ prompt })),
      { maxTokens: 2, onAnswers },
    );
    expectParity(scored, scores, 'response');
  },
);

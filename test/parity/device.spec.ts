import { describe, expect, it } from 'vitest';
import { expected, expectParity, freshScorer, residentScorer, scoreAlone, tiny } from './cases.js';

// Without a GPU, VK_ICD_FILENAMES names SwiftShader's vk_swiftshader_icd.json, which Debian's chromium-common has.
const { HALLUMETRY_TEST_DEVICE: device = 'webgpu', VK_ICD_FILENAMES, CI } = process.env;
const skipped = !process.env.HALLUMETRY_TEST_DEVICE && !VK_ICD_FILENAMES && !CI;
if (skipped) console.warn('WebGPU is NOT tested: set VK_ICD_FILENAMES to a Vulkan driver, such as SwiftShader.');

describe.skipIf(skipped)(`on ${device}`, () => {
  describe.each([
    ['streamed', freshScorer],
    ['resident', residentScorer],
  ])('with %s weights', (_, open) => {
    it.each(tiny)('$name matches PyTorch, packed and alone', async ({ model, pairs, scores }) => {
      const scorer = await open({ model, device });
      expect(scorer.device).toBe(device);
      expectParity(await scorer.score(pairs), scores, 'all');
      // A second chunk would make the weights resident.
      const alone = open === freshScorer ? await open({ model, device }) : scorer;
      expectParity(await scoreAlone(alone, pairs.slice(0, 1)), scores.slice(0, 1), 'all');
    });
  });

  it('matches PyTorch over the response alone', async () => {
    const [{ model, pairs, scores }] = tiny;
    const scorer = await freshScorer({ model, device, span: 'response' });
    expectParity(await scorer.score(pairs), scores, 'response');
  });

  it("answers with PyTorch's greedy tokens", async () => {
    const { prompts, maxTokens, models } = expected('answers');
    const scorer = await freshScorer({ model: tiny.find(({ name }) => name === 'phi3').model, device });
    const answers = await scorer.generate(
      prompts.map((prompt) => ({ prompt })),
      { maxTokens },
    );
    expect(answers.map(({ ids }) => ids)).toEqual(models.phi3.answers.map(({ ids }) => ids));
  });
});

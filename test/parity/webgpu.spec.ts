import { expect, it } from 'vitest';
import { expectParity, freshScorer, scoreAlone, tiny } from './cases.js';

// Without a GPU, VK_ICD_FILENAMES names SwiftShader's vk_swiftshader_icd.json, which Debian's chromium-common has.
const skipped = !process.env.VK_ICD_FILENAMES && !process.env.CI;
if (skipped) console.warn('WebGPU is NOT tested: set VK_ICD_FILENAMES to a Vulkan driver, such as SwiftShader.');

it.skipIf(skipped).each(tiny)('$name matches PyTorch on WebGPU, packed and alone', async ({ model, pairs, scores }) => {
  const scorer = await freshScorer({ model, device: 'webgpu' });
  expect(scorer.device).toBe('webgpu');
  expectParity(await scorer.score(pairs), scores, 'all');
  expectParity(await scoreAlone(scorer, pairs.slice(0, 1)), scores.slice(0, 1), 'all');
});

it.skipIf(skipped)('matches PyTorch on WebGPU over the response alone', async () => {
  const [{ model, pairs, scores }] = tiny;
  const scorer = await freshScorer({ model, device: 'webgpu', span: 'response' });
  expectParity(await scorer.score(pairs), scores, 'response');
});

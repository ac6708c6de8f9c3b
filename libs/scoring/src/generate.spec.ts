import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openScorer } from './scorer.js';

const inTests = (path) => new URL(`../../../test/${path}`, import.meta.url);

it('stops at any eos_token_id of generation_config.json', async () => {
  const { prompts, maxTokens, models } = JSON.parse(readFileSync(inTests('parity/expected/answers.json'), 'utf8'));
  // PyTorch's greedy answer, and a token in it that has not come before.
  const { ids } = models.phi3.answers[0];
  const stop = ids.findLastIndex((id, at) => ids.indexOf(id) === at);
  expect(stop).toBeGreaterThan(0);

  const model = mkdtempSync(join(tmpdir(), 'generate-'));
  onTestFinished(() => rmSync(model, { recursive: true }));
  cpSync(inTests('checkpoints/phi3'), model, { recursive: true });
  writeFileSync(join(model, 'generation_config.json'), JSON.stringify({ eos_token_id: [2, ids[stop]] }));
  const scorer = await openScorer({ model, device: 'cpu', cache: false });
  onTestFinished(() => scorer.close());

  const [answer] = await scorer.generate([{ prompt: prompts[0] }], { maxTokens });
  expect(answer).toMatchObject({ ids: ids.slice(0, stop), finished: true });
});

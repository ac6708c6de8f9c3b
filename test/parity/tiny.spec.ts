import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCheckpoint } from '@hallumetry/internals';
import { describe, expect, it, onTestFinished } from 'vitest';
import { expectParity, freshScorer, residentScorer, scoreAlone, tiny } from './cases.js';

function copyWithConfig(model, changes) {
  const folder = mkdtempSync(join(tmpdir(), 'variant-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(model, folder, { recursive: true });
  const config = join(folder, 'config.json');
  writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, 'utf8')), ...changes }));
  return folder;
}

describe.each(tiny)('$name matches PyTorch', ({ model, pairs, scores, variants }) => {
  it.each(['all', 'response'])('over the span "%s", packed and alone', async (span) => {
    const scorer = await freshScorer({ model, span });
    expectParity(await scorer.score(pairs), scores, span);
    expectParity(await scoreAlone(scorer, pairs), scores, span);
  });

  it('with resident weights, packed and alone', async () => {
    const scorer = await residentScorer({ model });
    expectParity(await scorer.score(pairs), scores, 'all');
    expectParity(await scoreAlone(scorer, [...pairs, ...pairs]), [...scores, ...scores], 'all');
  });

  it.each(Object.keys(variants))('in the variant "%s"', async (name) => {
    const scorer = await freshScorer({ model: copyWithConfig(model, variants[name].changes) });
    expectParity(await scorer.score(pairs), variants[name].scores, 'all');
  });
});

it("has pairs that share a prefix just on either side of longrope's limit", async () => {
  const { model, sequences } = tiny.find(({ name }) => name === 'phi3');
  const { beyond } = (await openCheckpoint(model)).architecture.layers[0].rotary.long;
  expect(sequences.slice(0, 2).map(({ ids }) => ids.length)).toEqual([beyond + 1, beyond]);
});

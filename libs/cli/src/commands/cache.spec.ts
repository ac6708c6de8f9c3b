import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

it('shows what scoring has cached, and clears only that', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cache-command-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, HALLUMETRY_CACHE: folder, HALLUMETRY_CACHE_MB: '500' };
  const run = (...flags) => spawnSync(process.execPath, ['bin/hallumetry.js', ...flags], { env, encoding: 'utf8' });
  const pairs = join(folder, 'pairs.jsonl');
  writeFileSync(pairs, '{"prompt":"What is 4 x 3?","response":"It is 12."}\n');

  expect(run('score', pairs, '--model', 'test/checkpoints/llama', '--device', 'cpu').status).toBe(0);
  expect(run('cache').stdout).toMatch(/Scores +\d+ bytes in 1 file\nLimit +500 MB/);
  expect(run('cache', 'claer').status).toBe(2);
  expect(run('cache', 'clear')).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Removed .* in 1 file/) });
  expect(readdirSync(folder)).toEqual(['pairs.jsonl']);
});

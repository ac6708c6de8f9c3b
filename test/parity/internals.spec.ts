import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { max } from 'd3-array';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freshScorer, tiny } from './cases.js';

// pytorch/make_internals.py writes expected/internals/.

/** By the format's description: https://github.com/huggingface/safetensors#format */
function readTensors(path) {
  const bytes = readFileSync(path);
  const start = 8 + Number(bytes.readBigUInt64LE());
  const entries = Object.entries(JSON.parse(bytes.subarray(8, start))).filter(([name]) => name !== '__metadata__');
  return Object.fromEntries(
    entries.map(([name, { dtype, shape, data_offsets }]) => {
      expect(dtype).toBe('F32');
      const own = new Uint8Array(bytes.subarray(...data_offsets.map((offset) => start + offset)));
      return [name, { shape, data: new Float32Array(own.buffer) }];
    }),
  );
}

const pytorch = (name) => readTensors(new URL(`expected/internals/${name}.safetensors`, import.meta.url));

function expectClose(ours, theirs) {
  expect(ours.shape).toEqual(theirs.shape);
  const bound = 1e-4 * max(theirs.data, Math.abs);
  expect(theirs.data.findIndex((value, at) => !(Math.abs(value - ours.data[at]) <= bound))).toBe(-1);
}

const tensors = ['hidden', 'attention', 'log_prob'];

describe.each(tiny)('$name', ({ name, model, pairs, sequences }) => {
  it("gives PyTorch's tensors, packed and alone, and NumPy's effective rank", async () => {
    const wanted = pytorch(name);
    const scorer = await freshScorer({ model, statistics: ['erank'] });
    async function read(some) {
      const results = [];
      for await (const each of scorer.internals(some, { tensors, tokens: 'all' })) results.push(each);
      return results;
    }
    const [packed, scores] = [await read(pairs), await scorer.score(pairs)];
    for (const row of [0, 1]) {
      for (const ours of [packed[row], ...(await read([pairs[row]]))]) {
        expect([...ours.ids]).toEqual(sequences[row].ids);
        for (const tensor of tensors) expectClose(ours[tensor], wanted[`${row}.${tensor}`]);
      }
      expect(scores[row].erank).toEqual([...wanted[`${row}.erank`].data].map((value) => expect.closeTo(value, 4)));
    }
  });
});

it('hallumetry internals writes the chosen layers and tokens, numbered by input row', () => {
  const { model, pairs, sequences } = tiny.find(({ name }) => name === 'llama');
  const folder = mkdtempSync(join(tmpdir(), 'internals-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const rows = [
    { prompt: 'Empty?', response: '' },
    { ...pairs[0], mine: 7 },
  ];
  writeFileSync(join(folder, 'in.json'), JSON.stringify(rows));
  const command = [fileURLToPath(new URL('../../bin/hallumetry.js', import.meta.url)), 'internals', 'in.json'];
  const flags = ['--model', model, '--device', 'cpu', '--out', 'out', '--layers', '2', '--tokens', 'response'];
  const internals = () => spawnSync(process.execPath, [...command, ...flags], { cwd: folder, encoding: 'utf8' });
  expect(internals()).toMatchObject({ status: 1, stderr: expect.stringMatching(/\d kB/) });

  const [failed, row] = readFileSync(join(folder, 'out/index.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const { ids, responseStart } = sequences[0];
  expect(failed.error).toContain('empty response');
  expect(row).toMatchObject({ mine: 7, ids, response_start: responseStart });
  const ours = readTensors(join(folder, 'out', row.file));
  expect(Object.keys(ours)).toEqual(['1.hidden', '1.attention', '1.log_prob']);
  const { data, shape } = pytorch('llama')['0.hidden'];
  const kept = ids.length - responseStart;
  expectClose(ours['1.hidden'], { shape: [1, kept, shape[2]], data: data.slice(-kept * shape[2]) });
  expect(ours['1.attention'].shape).toEqual([1, 4, kept, ids.length]);
  expect(internals().stderr).toContain('is not an empty folder');
});

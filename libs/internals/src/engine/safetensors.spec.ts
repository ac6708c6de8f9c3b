import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { readElements, readHeader } from './safetensors.js';

const folder = mkdtempSync(join(tmpdir(), 'safetensors-'));
const file = join(folder, 'model.safetensors');
afterAll(() => rmSync(folder, { recursive: true }));

function store(dtype, data) {
  const entry = { dtype, shape: [data.length], data_offsets: [0, data.byteLength] };
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, x: entry }));
  const length = BigUint64Array.of(BigInt(header.length));
  writeFileSync(file, Buffer.concat([Buffer.from(length.buffer), header, Buffer.from(data.buffer)]));
  return readHeader(file).get('x');
}

function read(tensor, count, start) {
  const target = new Float32Array(count);
  readElements(tensor, target, start);
  return [...target];
}

it.each([
  ['BF16', Uint16Array.of(0x3f80, 0xc000, 0x4049, 0x0001, 0xff80), [1, -2, 3.140625, 2 ** -133, -Infinity]],
  ['F16', Uint16Array.of(0x3c00, 0xc000, 0x7bff, 0x0001, 0xfc00), [1, -2, 65504, 2 ** -24, -Infinity]],
  ['F32', Float32Array.of(1, -2, 0.5, 2 ** -149, -Infinity), [1, -2, 0.5, 2 ** -149, -Infinity]],
])('widens %s exactly, from any element on', (dtype, data, values) => {
  const tensor = store(dtype, data);
  expect(read(tensor, 5)).toEqual(values);
  expect(read(tensor, 2, 1)).toEqual(values.slice(1, 3));
});

it('names a file that is truncated, before or after it was opened', () => {
  const tensor = store('F32', Float32Array.of(1, 2, 3));
  truncateSync(file, tensor.offset + 8);
  expect(() => readHeader(file)).toThrow(`${file} is truncated (${tensor.offset + 8} of ${tensor.offset + 12} bytes)`);
  expect(() => read(tensor, 3)).toThrow('is truncated');
});

it.each([
  ['', 'is truncated'],
  ['version https://git-lfs.github.com/spec/v1', 'a Git LFS pointer'],
  ['\x02\0\0\0\0\0\0\0{{', 'no valid safetensors header'],
])('refuses %j', (contents, message) => {
  writeFileSync(file, contents);
  expect(() => readHeader(file)).toThrow(message);
});

import { expect, it } from 'vitest';
import { chooseDevice, requireDevice } from './device.js';
import { buildGraph } from './graph.js';
import { createSession } from './session.js';

const absent = process.platform === 'win32' ? 'coreml' : 'dml';
const onSwiftShader = /swiftshader/.test(process.env.VK_ICD_FILENAMES ?? '');

it('refuses a missing device with what it needs, and passes over it when choosing', async () => {
  await expect(requireDevice(absent)).rejects.toThrow(new RegExp(`^Device ${absent} is not usable .* It needs `));
  expect(await chooseDevice([absent])).toBe('cpu');
});

it.runIf(onSwiftShader)('uses a software adapter only when asked to', async () => {
  await requireDevice('webgpu');
  expect(await chooseDevice(['webgpu'])).toBe('cpu');
});

it.runIf(onSwiftShader)('lets no operator fall to the CPU', async () => {
  const withoutGpuKernel = buildGraph((g) => ({ result: g.op('Det', [g.input('x')]) }));
  await expect(createSession(withoutGpuKernel, { device: 'webgpu', threads: 1 })).rejects.toThrow(/fallback to CPU/);
});

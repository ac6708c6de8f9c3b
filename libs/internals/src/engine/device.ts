import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { buildGraph } from './graph.js';
import { createSession, rowsOf, type Device } from './session.js';

const INSTALL_STEPS: Record<Exclude<Device, 'cpu'>, string> = {
  cuda:
    'It needs Linux x64, an NVIDIA driver, CUDA and cuDNN, and then ' +
    '`node node_modules/onnxruntime-node/script/install`',
  webgpu: "It needs the GPU's driver, and on Linux its Vulkan driver and loader (libvulkan1)",
  dml: 'It needs Windows and a DirectX 12 driver',
  coreml: 'It needs macOS on Apple silicon',
};

/** The GPUs that `auto` tries, best first. */
function candidates(): Device[] {
  if (process.platform === 'darwin') return ['webgpu', 'coreml'];
  if (process.platform === 'win32') return ['webgpu', 'dml'];
  // With no GPU driver in the kernel, any adapter is software.
  return ['/dev/nvidiactl', '/dev/dri', '/dev/dxg'].some(existsSync) ? ['cuda', 'webgpu'] : [];
}

/** Takes the first real GPU that works, else the CPU. */
export async function chooseDevice(among: Device[] = candidates()): Promise<Device> {
  for (const device of among) {
    if (await isRealGpu(device).catch(() => false)) return device;
  }
  return 'cpu';
}

// More than any GPU needs for a round trip.
const LATENCY_SECONDS = 0.02;

/** ONNX Runtime does not name its adapter, but a software one is many times slower than the CPU that runs it. */
async function isRealGpu(device: Device): Promise<boolean> {
  // The small product comes first, because the large one would keep a software adapter for seconds.
  for (const size of [256, 1024]) {
    if ((await timeProduct(device, size)) > 2 * (await timeProduct('cpu', size)) + LATENCY_SECONDS) return false;
  }
  return true;
}

/** Throws, with the way to get the device, unless it is there and computes in full float32. */
export async function requireDevice(device: Device): Promise<void> {
  if (device === 'cpu') return;
  try {
    await timeProduct(device, 64);
  } catch (cause) {
    // ONNX Runtime puts its source location first and the reason last.
    const reason = (cause as Error).message.trim().split(/\.\s+/).at(-1)!.replace(/\.$/, '');
    throw new Error(`Device ${device} is not usable (${reason}). ${INSTALL_STEPS[device]}; or use device cpu.`, {
      cause,
    });
  }
}

/** The fewest seconds that a warm product of square matrices takes. Throws if the device rounds it below float32. */
export async function timeProduct(
  device: Device,
  size: number,
  { repeats = 1, threads = availableParallelism() } = {},
): Promise<number> {
  const graph = buildGraph((g) => ({ product: g.op('Gemm', [g.input('a'), g.input('b')], { transB: 1 }) }));
  const session = await createSession(graph, { device, threads });
  try {
    const needsFloat32 = 1 + 2 ** -20;
    const identity = new Float32Array(size * size).map((_, i) => Number(i % (size + 1) === 0));
    const inputs = { a: rowsOf(new Float32Array(size * size).fill(needsFloat32), size), b: rowsOf(identity, size) };
    const { product } = await session.run(inputs);
    if (product.some((value) => value !== needsFloat32)) throw new Error('it computes in less than float32');
    let fewest = Infinity;
    for (let repeat = 0; repeat < repeats; repeat++) {
      const began = performance.now();
      await session.run(inputs);
      fewest = Math.min(fewest, (performance.now() - began) / 1000);
    }
    return fewest;
  } finally {
    await session.release();
  }
}

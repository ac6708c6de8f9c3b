import { spawnSync } from 'node:child_process';
import type { Device } from './session.js';

// ONNX Runtime cannot be asked, and only NVIDIA's driver comes with a program that can.
const ASSUMED_BYTES = 4e9;

/** The free bytes of the GPU that a device runs on, or a modest guess. */
export function freeGpuMemory(device: Device): number {
  if (device !== 'cuda') return ASSUMED_BYTES;
  const [first] = (process.env.CUDA_VISIBLE_DEVICES || '0').split(',');
  const query = ['--query-gpu=memory.free', '--format=csv,noheader,nounits', `--id=${first}`];
  const mebibytes = Number.parseFloat(spawnSync('nvidia-smi', query, { encoding: 'utf8' }).stdout);
  return Number.isNaN(mebibytes) ? ASSUMED_BYTES : mebibytes * 2 ** 20;
}

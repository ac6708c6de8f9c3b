export type { Architecture } from './architecture.js';
export type {
  Checkpoint,
  CheckpointOptions,
  Digests,
  DownloadProgress,
  Message,
  Pair,
  Prompt,
  Sequence,
  Tokenizer,
  Unanswered,
} from './types.js';
export { DEFAULT_MODEL } from './checkpoint/locate-model.js';
export { openCheckpoint } from './checkpoint/open-checkpoint.js';
export { chooseDevice, requireDevice, surveyDevices, timeProduct } from './engine/device.js';
export { freeGpuMemory } from './engine/gpu-memory.js';
export { type Footprint, footprintOf } from './engine/sizes.js';
export * from './engine/index.js';
export { countElements, countParameters, locateWeights, type Weights } from './engine/weights.js';

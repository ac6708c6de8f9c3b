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
} from './types.js';
export { DEFAULT_MODEL, openCheckpoint } from './checkpoint/open-checkpoint.js';
export { chooseDevice, requireDevice, timeProduct } from './engine/device.js';
export { createEngine, type Engine, type Past } from './engine/engine.js';
export { DEVICES, type Device, type Placement } from './engine/session.js';
export {
  buildTree,
  commonPrefix,
  growNodes,
  type Nodes,
  compareSequences,
  lengthThreshold,
  sharedNodes,
  type Tree,
} from './engine/tree.js';
export { countElements, countParameters, locateWeights, type Weights } from './engine/weights.js';

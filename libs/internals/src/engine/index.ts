// An entry of its own, so that workers start without the code that opens checkpoints.
export type { Sequence } from '../types.js';
export { createEngine, type Engine, type LayerState, type Past } from './engine.js';
export { DEVICES, type Device, type Placement } from './session.js';
export {
  buildTree,
  commonPrefix,
  compareSequences,
  growNodes,
  lengthThreshold,
  type Nodes,
  sharedNodes,
  type Tree,
} from './tree.js';

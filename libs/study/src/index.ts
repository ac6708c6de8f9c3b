export type { Manifest } from './manifest.js';
export { createRun, type Pair, pairKey, type PairScores, type Run, type ScoredPair } from './run.js';

export { type Manifest, RUN_FORMAT } from './manifest.js';
export { STORED_RADIUS, studyPairs } from './pairs.js';
export { holdsRun, loadRun, loadRuns, readRun, runName, RUNS_FOLDER, saveRun, strayTable } from './stored-run.js';
export { createRun, distinctPairs, type Pair, pairKey, type PairScores, type Run, type ScoredPair } from './run.js';

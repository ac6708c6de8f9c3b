// What the command line, the checker's training and the tool-call probes build on. None of it is part of the package's API.
export { CHECK_MODELS, detectorsToReset } from './check/shipped.js';
export { checkNewFolder, checkRoom, writeInternals } from './internals-folder.js';
export { openModel, setupOf } from './open-model.js';
export { type Job, resolveOptions } from './options.js';
export { contrastScores } from './rows/other-texts.js';
export { ownFields } from './rows/own-fields.js';
export { contextOf, pairOf } from './rows/pair.js';
export { spreadLayers } from './rows/spread-layers.js';
export { type Task, taskOf } from './rows/task.js';
export { windows } from './rows/windows.js';
export { scoredTasks } from './scored-tasks.js';
export type { FieldOptions, ModelOptions, Scores } from './types.js';

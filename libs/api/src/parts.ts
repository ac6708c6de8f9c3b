// What the command line and the tool-call probes build on. None of it is part of the package's API.
export { checkNewFolder, checkRoom, writeInternals } from './internals-folder.js';
export { openModel, setupOf } from './open-model.js';
export { type Job, resolveOptions } from './options.js';
export { ownFields } from './rows/own-fields.js';
export { pairOf } from './rows/pair.js';
export { spreadLayers } from './rows/spread-layers.js';
export { type Task, taskOf } from './rows/task.js';
export { windows } from './rows/windows.js';
export type { FieldOptions, ModelOptions, Scores } from './types.js';

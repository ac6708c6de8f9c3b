export { runStudy, type StudyOptions } from './run-study.js';
export { type MissingCost, missingCost, scoreMissing } from './score-missing.js';
export { tokenShares } from './shares.js';

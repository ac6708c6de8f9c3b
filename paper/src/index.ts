export { type MissingCost, missingCost, scoreMissing } from './score-missing.js';

// An input of paper:figures for Nx's cache. src/commands/figures.ts says when it changes.
import { existsSync, readFileSync } from 'node:fs';

const file = new URL('../.nx/figures-token', import.meta.url);
console.log(existsSync(file) ? readFileSync(file, 'utf8') : 'none');

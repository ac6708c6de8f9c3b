// Bundles the private libraries into the root's dist/, which is all that the installed package runs.
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'libs/cli/src/index.ts',
    main: 'libs/cli/src/main.ts',
    'scoring-worker': 'libs/scoring/src/scoring-worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  // Keeps each dynamic import a file of its own, so that a command loads only the packages that it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  conditions: ['@hallumetry/source'],
  external: Object.keys(dependencies),
  logLevel: 'warning',
});

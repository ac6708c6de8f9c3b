#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';

const bundle = new URL('../dist/main.js', import.meta.url);
if (existsSync(bundle)) {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const { main } = await import(bundle.href);
  await main(version);
} else {
  console.error(
    'hallumetry is not built. In its checkout, run "npm ci && npm run build". From a git URL, install it without --ignore-scripts.',
  );
  process.exitCode = 1;
}

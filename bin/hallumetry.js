#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';

const bundle = new URL('../dist/main.js', import.meta.url);
if (existsSync(bundle)) {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const { main } = await import(bundle.href);
  process.stdout.once('error', reportLostOutput);
  await main(version);
  // A read that still waits on an idle pipe would keep the process alive.
  if (process.argv.includes('-')) process.stdin.destroy();
} else {
  console.error(
    'hallumetry is not built. In its checkout, run "npm ci && npm run build". From a git URL, install it without --ignore-scripts.',
  );
  process.exitCode = 1;
}

/** `console.log` ignores a failed write. A reader that has seen enough, as `head` does, is no failure. */
function reportLostOutput({ code }) {
  if (code === 'EPIPE') return;
  process.on('exit', () => {
    if (process.exitCode) return;
    const cause = code === 'ENOSPC' ? 'the disk is full' : code;
    console.error(`Standard output could not be written (${cause}). Send it elsewhere, and run the command again.`);
    process.exitCode = 1;
  });
}

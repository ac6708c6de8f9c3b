import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['@hallumetry/source', 'node'] } },
  test: {
    include: ['{libs,paper,test}/**/*.spec.ts'],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    env: { ORT_DISABLE_TELEMETRY: '1' },
    // The first test to need a real model downloads it.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

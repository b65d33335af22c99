import { defineConfig } from 'vitest/config';

// No test measures speed; these only end one that hangs.
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };
// Node 20 needs this for the simulator's fused multiply-add, as in the runner.
const execArgv = process.versions.node.startsWith('20.')
  ? ['--experimental-wasm-relaxed-simd']
  : [];
const shared = { ...patience, execArgv, setupFiles: ['e2e/testing/seed.ts'] };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: 'unit', include: ['{core,ptx,server,web,native}/**/*.test.ts'] } },
      {
        test: {
          ...shared,
          name: 'e2e',
          include: ['e2e/*.test.ts'],
          expect: { poll: { timeout: 30_000 } },
        },
      },
      { test: { ...shared, name: 'gpu', include: ['e2e/gpu/*.test.ts'] } },
    ],
  },
});

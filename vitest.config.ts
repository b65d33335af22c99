import { defineConfig } from 'vitest/config';

// No test measures speed; these only end one that hangs.
const patience = { testTimeout: 240_000, hookTimeout: 240_000 };
const execArgv = [
  // Each simulator's memory sets off a full collection, which helper threads make three times as dear.
  '--single-threaded-gc',
  '--max-semi-space-size=64',
  // Node 20 needs this for the simulator's fused multiply-add, as in the runner.
  ...(process.versions.node.startsWith('20.') ? ['--experimental-wasm-relaxed-simd'] : []),
];
// The package's entry for Node is CommonJS in a file that Node takes for a module.
const alias = { wgsl_reflect: 'wgsl_reflect/wgsl_reflect.module.js' };
const setupFiles = ['e2e/testing/seed.ts'];
// A worker keeps its modules from file to file, so a test must undo what it does to globals.
export const shared = { ...patience, execArgv, alias, setupFiles, isolate: false };

export default defineConfig({
  test: {
    // One more than CI has cores, as tests spend a part of their time waiting.
    maxWorkers: 3,
    projects: [
      { test: { ...shared, name: 'unit', include: ['{core,ptx,server,web,native}/**/*.test.ts'] } },
      {
        test: {
          ...shared,
          name: 'e2e',
          include: ['e2e/*.test.ts'],
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
      { test: { ...shared, name: 'gpu', include: ['e2e/gpu/*.test.ts'] } },
    ],
  },
});

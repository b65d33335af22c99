import { defineConfig } from 'vitest/config';

// No test measures speed; these only end one that hangs.
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };
// Node 20 needs this for the simulator's fused multiply-add, as in the runner.
const execArgv = process.versions.node.startsWith('20.')
  ? ['--experimental-wasm-relaxed-simd']
  : [];
// The package's entry for Node is CommonJS in a file that Node takes for a module.
const alias = { wgsl_reflect: 'wgsl_reflect/wgsl_reflect.module.js' };
const shared = { ...patience, execArgv, alias, setupFiles: ['e2e/testing/seed.ts'] };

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

import { parseArgs } from 'node:util';
import { listNames } from '../core/wording.ts';
import { note } from '../server/toolchain/progress.ts';
import { setUpToolchain } from '../server/toolchain/setup.ts';
import { buildPage, buildServer } from './build.ts';
import { BENCH_PARTS, LINT_PARTS, TEST_PARTS } from './dev-parts.ts';

const flag = { type: 'boolean' } as const;
const { values: wanted } = parseArgs({
  options: { 'build-only': flag, tests: flag, bench: flag, lint: flag },
});

await buildServer();
await buildPage();
if (!wanted['build-only']) {
  const extra = [
    ...(wanted.tests ? TEST_PARTS : []),
    ...(wanted.bench ? BENCH_PARTS : []),
    ...(wanted.lint ? LINT_PARTS : []),
  ];
  const missing = await setUpToolchain(extra);
  // The server starts without a part, but tests that left it out would prove less than they claim.
  if (missing.length > 0 && extra.length > 0) {
    note(`This needs ${listNames(missing)}.`);
    process.exitCode = 1;
  }
}

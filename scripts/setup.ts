import { parseArgs } from 'node:util';
import { listNames } from '../core/wording.ts';
import { SITE_DIR } from '../server/paths.ts';
import { note, withProgress } from '../server/toolchain/progress.ts';
import { setUpToolchain } from '../server/toolchain/setup.ts';
import { findToolchain } from '../server/toolchain/toolchain.ts';
import { buildPage, buildServer } from './build.ts';
import { BENCH_PARTS, LINT_PARTS, TEST_PARTS } from './dev-parts.ts';

const flag = { type: 'boolean' } as const;
const { values: wanted } = parseArgs({
  options: { site: flag, tests: flag, bench: flag, lint: flag },
});

await buildServer();
await buildPage();
const extra = [
  ...(wanted.tests ? TEST_PARTS : []),
  ...(wanted.bench ? BENCH_PARTS : []),
  ...(wanted.lint ? LINT_PARTS : []),
];
const absent = await setUpToolchain(extra);
// The server starts without a part, but tests that left it out would prove less than they claim.
// Only conda has NVIDIA's parts, so there the host's own compiler will do.
const hasCuda = findToolchain().cudaToolkits.length > 0;
const missing = absent.filter((name) => !(hasCuda && /^(?:NVRTC|nvdisasm)/.test(name)));
if (missing.length > 0 && extra.length > 0) {
  note(`This needs ${listNames(missing)}.`);
  process.exitCode = 1;
}

if (wanted.site) {
  const { buildSite } = await import('./site.ts');
  const { readExamples } = await import('./examples.ts');
  let failed: string[] = [];
  await withProgress(`Building the static site in ${SITE_DIR}`, async () => {
    failed = await buildSite(SITE_DIR, readExamples());
  });
  if (failed.length > 0)
    note(
      `These did not compile here, so the site cannot run them: ${listNames(failed)}. \`lanewise doctor\` tells why.`,
    );
}

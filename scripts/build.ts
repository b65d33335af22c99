import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { BuildOptions } from 'esbuild';
import {
  BUILDER_SCRIPT,
  CLANG_CUDA_HEADERS,
  DIST,
  GZIPPED_ASSETS,
  PARTNER_SCRIPT,
  PROGRAM_HEADERS,
  ROOT,
  RUNNER_BUNDLE,
  RUNNER_SCRIPT,
  STAND_IN_HEADERS,
  VENDOR_DIR,
  WEB_DIR,
} from '../server/paths.ts';
import { withProgress } from '../server/toolchain/progress.ts';
import { buildIfStale } from '../server/toolchain/stamp.ts';

const CLI_DIR = join(DIST, 'cli');
const SHARED_SOURCES = ['core', 'ptx', 'package.json', 'package-lock.json', 'scripts/build.ts'];
const VENDORED = {
  'node-addon-api': /^(?:LICENSE.*|.*\.h)$/,
  'node-api-headers': /^(?:LICENSE|include)$/,
  'better-sqlite3': /^(?:LICENSE|package\.json|src|deps)$/,
};

/** Bundles start quickly, and a runner's sandbox needs no view of node_modules. */
export const FOR_NODE: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  mainFields: ['module', 'main'],
  logLevel: 'warning',
  // The CommonJS packages in an ES module bundle still call require for Node's own modules.
  banner: {
    js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
  },
};

export async function buildServer(): Promise<void> {
  const step = {
    name: 'server',
    // With the C++, the stamp names all that an installed package's set-up builds from.
    sources: [...SHARED_SOURCES, 'server', 'native'],
    outputs: [
      join(CLI_DIR, 'main.js'),
      RUNNER_SCRIPT,
      RUNNER_BUNDLE,
      PARTNER_SCRIPT,
      BUILDER_SCRIPT,
    ],
  };
  await buildIfStale(step, async () => {
    const { build } = await import('esbuild');
    for (const stale of [CLI_DIR, STAND_IN_HEADERS, PROGRAM_HEADERS, VENDOR_DIR])
      rmSync(stale, { recursive: true, force: true });
    await Promise.all([
      build({ ...FOR_NODE, entryPoints: ['server/cli/main.ts'], outdir: CLI_DIR, splitting: true }),
      buildRunner(),
      build({
        ...FOR_NODE,
        entryPoints: ['server/compilers/program/builder.ts'],
        outfile: BUILDER_SCRIPT,
      }),
    ]);
    cpSync(join(ROOT, 'server/compilers/include'), PROGRAM_HEADERS, { recursive: true });
    const headers = await import('../server/compilers/stand-in-headers.ts');
    headers.writeStandInHeaders(STAND_IN_HEADERS);
    headers.writeClangHeaders(CLANG_CUDA_HEADERS);
    copyVendored();
  });
}

/** As CommonJS, since Node 20 can keep the compiled code of a script and not of a module. */
async function buildRunner(): Promise<void> {
  const { build } = await import('esbuild');
  const asScript: BuildOptions = {
    ...FOR_NODE,
    format: 'cjs',
    banner: { js: "'use strict';" },
    plugins: [
      {
        name: "without zod's translations",
        setup: (bundler) =>
          bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
            contents: 'export {}',
          })),
      },
    ],
  };
  await build({
    ...asScript,
    entryPoints: ['server/runner/main.ts'],
    outfile: RUNNER_BUNDLE,
    banner: { js: "'use strict'; const ownUrl = require('url').pathToFileURL(__filename).href;" },
    define: { 'import.meta.url': 'ownUrl' },
  });
  await build({
    ...asScript,
    entryPoints: ['server/runner/partner-main.ts'],
    outfile: PARTNER_SCRIPT,
  });
  const digest = createHash('sha256').update(readFileSync(RUNNER_BUNDLE)).digest('hex');
  await build({
    ...asScript,
    entryPoints: ['server/runner/start.ts'],
    outfile: RUNNER_SCRIPT,
    define: { BUNDLE_DIGEST: JSON.stringify(digest.slice(0, 16)) },
  });
}

function copyVendored(): void {
  for (const [name, wanted] of Object.entries(VENDORED)) {
    const folder = join(ROOT, 'node_modules', name);
    for (const entry of readdirSync(folder).filter((each) => wanted.test(each)))
      cpSync(join(folder, entry), join(VENDOR_DIR, name, entry), { recursive: true });
  }
}

export async function buildPage(): Promise<void> {
  const step = {
    name: 'web',
    sources: [
      ...SHARED_SOURCES,
      'web',
      'kernels',
      'docs',
      'vite.config.ts',
      'scripts/trim-monaco.ts',
    ],
    outputs: [join(WEB_DIR, 'index.html')],
  };
  await buildIfStale(step, () =>
    withProgress('Building the page', async () => {
      const { build } = await import('vite');
      await build({ configFile: join(ROOT, 'vite.config.ts'), logLevel: 'warn' });
      compressAssets();
    }),
  );
}

function compressAssets(): void {
  const folder = join(WEB_DIR, 'assets');
  rmSync(GZIPPED_ASSETS, { recursive: true, force: true });
  mkdirSync(GZIPPED_ASSETS);
  for (const name of readdirSync(folder).filter((each) => /\.(?:js|css|ttf)$/.test(each))) {
    writeFileSync(
      join(GZIPPED_ASSETS, name),
      gzipSync(readFileSync(join(folder, name)), { level: 9 }),
    );
  }
}

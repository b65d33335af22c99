// The first step on a fresh clone, so it uses nothing but Node: it installs the npm packages if
// they are stale, then hands over to setup.ts.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Lanewise needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
process.umask(0o022);

const stamp = 'node_modules/.lanewise-lock';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing npm packages…');
  const options = ['--include=dev', '--loglevel=error'];
  const { status } = spawnSync('npm', ['ci', ...options], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}

// CI checks the code while the rest is fetched.
if (process.argv.includes('--packages-only')) process.exit(0);

const setup = ['--import', 'tsx', 'scripts/setup.ts', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, setup, { stdio: 'inherit' }).status ?? 1;

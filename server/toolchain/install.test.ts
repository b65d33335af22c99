import { existsSync, readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Scratch } from '../../e2e/testing/files.ts';
import { parseCards } from './cuda.ts';
import { Installer } from './install.ts';
import { nvrtcFor } from './parts.ts';

let scratch, said;
const part = () => ({
  name: 'a tool',
  isPresent: () => existsSync(`${scratch.path}/installed`),
  conda: { folder: 'tool', packages: ['conda-tool'] },
  apt: ['apt-tool'],
  without: 'a feature is off',
});

/** A stand-in program that notes its arguments, and installs the tool or fails. */
function offer(name, works = true) {
  const ending = works
    ? `case "$*" in *-tool) : > ${scratch.path}/installed;; esac`
    : 'echo no such package; exit 1';
  scratch.write(
    `bin/${name}`,
    `#!/bin/sh\necho "${name} $*" >> ${scratch.path}/calls\n${ending}\n`,
    0o755,
  );
}
const calls = () => readFileSync(`${scratch.path}/calls`, 'utf8');
const ensure = () => new Installer(`${scratch.path}/prefix`).ensure(part());

beforeEach(() => {
  scratch = new Scratch();
  said = '';
  scratch.write('calls', '');
  scratch.write('bin/env', '#!/bin/sh\nexec /usr/bin/env "$@"', 0o755);
  vi.stubEnv('PATH', `${scratch.path}/bin`);
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
  vi.spyOn(process, 'getuid').mockReturnValue(0);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  scratch.remove();
});

test('conda comes first, into the private prefix, and only once', async () => {
  offer('mamba');
  offer('apt-get');
  expect([await ensure(), await ensure()]).toEqual([true, true]);
  expect(calls()).toBe(
    `mamba create --yes --prefix ${scratch.path}/prefix/tool --override-channels --channel conda-forge conda-tool\n`,
  );
});

test('apt serves where conda fails', async () => {
  offer('conda', false);
  offer('apt-get');
  expect(await ensure()).toBe(true);
  expect(said).toContain('no such package');
  expect(calls()).toMatch(/apt-get update\napt-get install .* apt-tool\n$/);
});

test('sudo is not used without asking, and the command is named instead', async () => {
  vi.mocked(process.getuid).mockReturnValue(1000);
  offer('apt-get');
  offer('sudo');
  expect(await ensure()).toBe(false);
  expect(calls()).toBe('');
  expect(said).toContain('Without a tool, a feature is off. Run `sudo apt-get install apt-tool`');
});

test.each([
  ['no card', '', 'cuda-version=13.0'],
  ['an H100', '9.0, 580.65.06', 'cuda-version=13.0'],
  ['a V100 under a new driver', '7.0, 580.65.06', 'cuda-version=12.9'],
  ['a T4 under an old driver', '7.5, 535.104.05', 'cuda-version=12.9'],
  ['an A100 beside a P100', '8.0, 580.65.06\n6.0, 580.65.06', 'cuda-version=12.9'],
  ['a K80', '3.7, 470.82.01', undefined],
])('the CUDA release suits %s', (_, report, wanted) => {
  expect(nvrtcFor(parseCards(report)).conda?.packages[0]).toBe(wanted);
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../core/wording.ts';
import { DIST, PREFIX_RECORD, toolchainPrefix } from '../paths.ts';
import { findCards } from './cuda.ts';
import { Installer } from './install.ts';
import { buildNative } from './native.ts';
import { BUBBLEWRAP, COMPILER, NVDISASM, nvrtcFor, POCL, type Part } from './parts.ts';
import { note } from './progress.ts';
import { findToolchain } from './toolchain.ts';

/** Brings what is missing and builds the binding. Gives the names of what could not be had. */
export async function setUpToolchain(alsoWanted: readonly Part[] = []): Promise<string[]> {
  // Runners are another user when root starts them, and must be able to read all of this.
  process.umask(0o022);
  const prefix = toolchainPrefix();
  mkdirSync(DIST, { recursive: true });
  writeFileSync(PREFIX_RECORD, prefix);

  const installer = new Installer(prefix);
  const onLinux =
    process.platform === 'linux' ? [BUBBLEWRAP, POCL, nvrtcFor(findCards()), NVDISASM] : [];
  const missing: string[] = [];
  for (const part of [COMPILER, ...onLinux, ...alsoWanted]) {
    if (!(await installer.ensure(part))) missing.push(part.name);
  }

  const { cxx } = findToolchain(prefix);
  try {
    if (cxx) await buildNative(cxx, cxx.startsWith(prefix));
  } catch (error) {
    note(`${messageOf(error)}\nWithout the native binding, ${COMPILER.without}.`);
    missing.push('the native binding');
  }
  return missing;
}

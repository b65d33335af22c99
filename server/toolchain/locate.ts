import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** Finds programs and libraries by looking, without starting any. */

export const MULTIARCH = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;

const LIBRARY_FOLDERS = [
  `/usr/lib/${MULTIARCH}`,
  `/usr/lib/${MULTIARCH}/nvidia/current`,
  '/usr/lib64',
  '/usr/lib',
  '/usr/local/lib',
  '/usr/lib/wsl/lib',
  '/usr/local/nvidia/lib64',
  '/opt/rocm/lib',
];

function foldersIn(variable: string): string[] {
  return (process.env[variable] ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The first of `names` that is on PATH or in `alsoIn`. */
export function findProgram(names: string[], alsoIn: string[] = []): string | undefined {
  const folders = [...foldersIn('PATH'), ...alsoIn];
  return names
    .flatMap((name) => (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))))
    .find(isProgram);
}

export function findLibrary(name: string): string | undefined {
  if (isAbsolute(name)) return firstExisting([name]);
  const folders = [...foldersIn('LD_LIBRARY_PATH'), ...LIBRARY_FOLDERS];
  return firstExisting(folders.map((folder) => join(folder, name)));
}

export function firstExisting(paths: string[]): string | undefined {
  return paths.find((path) => existsSync(path));
}

/** The paths in `folder` whose names match, in order. None if there is no such folder. */
export function entriesOf(folder: string, pattern = /./): string[] {
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch {
    return [];
  }
}

import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { entriesOf } from '../toolchain/locate.ts';

/** What a sandbox is shown of the host, as bubblewrap's options. */

const SYSTEM = [
  ...['bin', 'lib', 'lib64', 'libexec', 'include', 'share/pocl'].map((name) => `/usr/${name}`),
  ...['/bin', '/lib', '/lib64', '/etc/ld.so.cache', '/etc/alternatives'],
  // PoCL counts cores and memory here.
  ...['/sys/devices/system/cpu', '/sys/devices/system/node'],
];

const GPU_FACTS = ['/sys/bus/pci', '/sys/class', '/sys/dev', '/sys/devices', '/sys/module'];

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Node's binary and libraries, which may live in a home folder that is otherwise hidden. */
export function nodeFiles(): string[] {
  const maps = existsSync('/proc/self/maps') ? readFileSync('/proc/self/maps', 'utf8') : '';
  const libraries = maps.match(/\/.*\.so[.\d]*$/gm) ?? [];
  return [process.execPath, ...new Set(libraries.map((library) => dirname(library)))];
}

export function readOnlyMounts(wanted: readonly string[], gpu: boolean): string[] {
  // A toolkit whose root is /usr needs no more than the system's folders.
  const paths = [...new Set([...SYSTEM, ...(gpu ? GPU_FACTS : []), ...wanted])].filter(
    (path) => path !== '/usr' && existsSync(path),
  );
  const outermost = paths.filter((path) => !paths.some((p) => p !== path && isWithin(path, p)));
  return outermost.flatMap((path) =>
    SYSTEM.includes(path) && lstatSync(path).isSymbolicLink()
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind', path, path],
  );
}

/** Covers those private folders that lie inside something shown. */
export function masks(hidden: readonly string[], shown: readonly string[]): string[] {
  return hidden
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder))
    .filter((folder) => [...SYSTEM, ...shown].some((path) => folder.startsWith(`${path}/`)))
    .flatMap((folder) => ['--tmpfs', folder, '--remount-ro', folder]);
}

export function gpuDevices(): string[] {
  return entriesOf('/dev', /^(?:nvidia.*|dri|kfd|dxg)$/);
}

export function deviceMounts(gpu: boolean): string[] {
  // Mapping /dev/zero is another way to get shared memory, which no limit counts.
  const plain = ['null', 'random', 'urandom', ...(gpu ? ['zero'] : [])].map((n) => `/dev/${n}`);
  return [...plain, ...(gpu ? gpuDevices() : [])].flatMap((path) => ['--dev-bind', path, path]);
}

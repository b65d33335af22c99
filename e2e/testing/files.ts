import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../../server/paths.ts';

export interface Case {
  name: string;
  path: string;
  text: string;
  launch: unknown;
}

/** The sources with this extension in a folder of the project, each with its launch. */
export function casesIn(folder: string, extension: string): Case[] {
  const names = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(extension));
  return names.map((name) => {
    const path = join(ROOT, folder, name);
    const launchPath = path.replace(/\.\w+$/, '.launch.json');
    const launch: unknown = existsSync(launchPath)
      ? JSON.parse(readFileSync(launchPath, 'utf8'))
      : undefined;
    return { name, path, text: readFileSync(path, 'utf8'), launch };
  });
}

/** Only a few of the examples, for tests that are slow. examples.test.ts runs them all. */
export function casesAndExamples(extension: string): Case[] {
  const examples = ['saxpy', 'scan', 'reduce', 'matmul'].map((name) => name + extension);
  return [
    ...casesIn('e2e/cases', extension),
    ...casesIn('kernels/examples', extension).filter(({ name }) => examples.includes(name)),
  ];
}

/** A temporary folder of files. */
export class Scratch {
  readonly path = mkdtempSync(join(tmpdir(), 'lanewise-test-'));

  write(name: string, content: string | Uint8Array, mode = 0o644): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}

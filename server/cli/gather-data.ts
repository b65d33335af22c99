import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { filesNamedIn, hasDataExtension } from '../../core/data/files.ts';
import { diagnostic, launchError, type Diagnostic } from '../../core/diagnostics.ts';
import { overLimit, type Limits } from '../../core/limits.ts';
import { fileNameProblem, type Playground, type PlaygroundFile } from '../../core/playground.ts';
import { largestMessage } from '../../core/protocol.ts';
import { didYouMean, formatBytes, messageOf } from '../../core/wording.ts';
import { isFile, isInside } from './gather.ts';

type Gathered = Pick<Playground, 'files' | 'launch'>;

export interface Origin {
  /** The files named on the command line, the main source first. */
  paths: readonly string[];
  launchPath: string | undefined;
}

/** Adds the files that the launch's buffers name. One from another folder is renamed, in a copy of the launch. */
export function withDataFiles(playground: Gathered, origin: Origin, limits: Limits): Gathered {
  const wanted = filesNamedIn(playground.launch);
  if (wanted.size === 0) return playground;
  const launch = structuredClone(playground.launch) as {
    buffers: Record<string, { file: string }>;
  };
  const data = new Map<string, PlaygroundFile>();
  const taken = new Set([...wanted.values(), ...playground.files.map(({ name }) => name)]);
  let total = 0;
  for (const [buffer, written] of wanted) {
    const field = `buffers.${buffer}.file`;
    if (!data.has(written)) {
      const path = locate(written, field, origin);
      const { size } = statSync(path);
      total += size;
      const subject = total === size ? `${written} is` : `With ${written}, the data files are`;
      const what = `${subject} ${formatBytes(total)}`;
      if (total > limits.dataBytes) throw overLimit('dataBytes', limits, `${what}.`, { field });
      if ((4 / 3) * total > largestMessage(limits)) {
        throw launchError(field, `${what}, which is more than one run can be sent.`);
      }
      const name = fileNameProblem(written) ? freeName(written, taken) : written;
      data.set(written, { name, base64: read(path, field) });
    }
    launch.buffers[buffer]!.file = data.get(written)!.name;
  }
  const names = [...data.values()].map(({ name }) => name);
  const [main, ...others] = playground.files;
  const files = [...others.filter(({ name }) => !names.includes(name)), ...data.values()];
  return { files: [main!, ...files.filter(({ name }) => name !== main!.name)], launch };
}

/** Warns of data files on the command line that nothing reads. */
export function unusedFiles(paths: readonly string[], { files }: Gathered): Diagnostic[] {
  const isUsed = (path: string): boolean => files.some(({ name }) => name.endsWith(basename(path)));
  return paths
    .filter((path) => hasDataExtension(path) && !isUsed(path))
    .map((path) => {
      const advice = /launch\.json$/.test(path)
        ? 'A launch goes after --launch.'
        : `Give a buffer "file": ${JSON.stringify(basename(path))}.`;
      return diagnostic('warning', 'unused-file', `No buffer reads ${path}. ${advice}`);
    });
}

/** A launch may be a stranger's, so by itself it reaches only its own folder and the source's. */
function locate(written: string, field: string, { paths, launchPath }: Origin): string {
  const folders = [launchPath ?? paths[0]!, paths[0]!].map((path) => dirname(resolve(path)));
  const given = paths.slice(1).filter(isFile);
  const path =
    folders.map((folder) => resolve(folder, written)).find(isFile) ??
    given.find((each) => basename(each) === written);
  if (!path) {
    const hint = didYouMean(basename(written), namesIn(dirname(resolve(folders[0]!, written))));
    throw launchError(
      field,
      `there is no file ${written} beside the launch.${hint}`,
      'no-data-file',
    );
  }
  const real = realpathSync(path);
  const isNear = folders.some((folder) => isInside(real, realpathSync(folder)));
  if (isNear || given.some((each) => realpathSync(each) === real)) return path;
  const message = `${written} is outside the launch's folder. Name it on the command line too, to allow that.`;
  throw launchError(field, message, 'data-outside');
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function freeName(path: string, taken: Set<string>): string {
  const plain = basename(path).replace(/[\p{Cc}"]/gu, '_');
  let name = plain;
  for (let copy = 2; taken.has(name); copy++) name = `${copy}-${plain}`;
  taken.add(name);
  return name;
}

function read(path: string, field: string): string {
  try {
    return readFileSync(path, 'base64');
  } catch (error) {
    throw launchError(field, `cannot read ${path}: ${messageOf(error)}`, 'no-data-file');
  }
}

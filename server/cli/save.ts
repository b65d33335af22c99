import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { structAmong } from '../../core/data/structs.ts';
import {
  asCsv,
  asNpy,
  asPng,
  pngNote,
  pngProblem,
  structsAsCsv,
  structsAsNpy,
} from '../../core/export.ts';
import type { BufferContents } from '../../core/result.ts';
import { didYouMean, listNames, messageOf } from '../../core/wording.ts';
import { UsageError } from './options.ts';
import { inert } from './terminal.ts';

export interface Save {
  buffer: string;
  path: string;
}

/** Checked before the run, so that a typo does not cost its result. */
export function parseSave(text: string): Save {
  const [, buffer, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!buffer || !path) throw new UsageError(`--save takes BUFFER=PATH, not ${text}.`);
  if (/\.(?:jpe?g|gif|bmp|tiff?|webp|xlsx?|npz)$/i.test(path)) {
    throw new UsageError(`--save writes .csv, .npy, .png or raw bytes, not ${extname(path)}.`);
  }
  if (existsSync(path) && statSync(path).isDirectory())
    throw new UsageError(`--save: ${path} is a folder.`);
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch {
    throw new UsageError(`--save: cannot write ${path}. Does its folder exist?`);
  }
  return { buffer, path };
}

export function checkBufferNames(saves: readonly Save[], names: string[]): void {
  const unknown = saves.find(({ buffer }) => !names.includes(buffer))?.buffer;
  if (unknown === undefined) return;
  const hint =
    didYouMean(unknown, names) || (names.length > 0 ? ` It has ${listNames(names)}.` : '');
  throw new UsageError(`--save: the launch has no buffer ${unknown}.${hint}`);
}

/** One that cannot be saved does not cost the others. */
export async function saveAll(
  saves: readonly Save[],
  buffers: readonly BufferContents[],
): Promise<void> {
  const problems: unknown[] = [];
  for (const save of saves)
    await saveOne(save, buffers).catch((error: unknown) => problems.push(error));
  if (problems.length > 0) throw new UsageError(problems.map(messageOf).join('\n'));
}

async function saveOne(save: Save, buffers: readonly BufferContents[]): Promise<void> {
  const { buffer: name, path } = save;
  const buffer = buffers.find((each) => each.name === name);
  if (buffer) return saveBuffer(buffer, path);
  const struct = structAmong(buffers, name);
  if (!struct)
    return checkBufferNames(
      [save],
      buffers.map((each) => each.name),
    );
  const extension = extname(path).toLowerCase();
  if (extension === '.csv') return writeFile(path, structsAsCsv(struct));
  if (extension === '.npy') return writeFile(path, structsAsNpy(struct));
  throw new UsageError(
    `--save: ${name} holds structs. Save it as .csv or .npy, or save one field, such as ${name}.${struct.fields[0]!.name}.`,
  );
}

export async function saveBuffer(buffer: BufferContents, path: string): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (extension === '.npy') return writeFile(path, asNpy(buffer));
  if (extension === '.csv') return writeFile(path, asCsv(buffer));
  if (extension !== '.png') return writeFile(path, buffer.bytes);
  const problem = pngProblem(buffer);
  if (problem) throw new UsageError(`--save: ${problem}`);
  await writeFile(path, asPng(buffer));
  const note = pngNote(buffer);
  if (note) console.error(inert(`${path}: ${note}`));
}

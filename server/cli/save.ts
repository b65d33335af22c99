import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { asCsv, asNpy } from '../../core/export.ts';
import type { BufferContents } from '../../core/result.ts';
import { didYouMean, listNames } from '../../core/wording.ts';
import { UsageError } from './options.ts';

export interface Save {
  buffer: string;
  path: string;
}

/** Checked before the run, so that a typo does not cost its result. */
export function parseSave(text: string): Save {
  const [, buffer, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!buffer || !path) throw new UsageError(`--save takes BUFFER=PATH, not ${text}.`);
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

export async function saveBuffer(buffer: BufferContents, path: string): Promise<void> {
  const extension = extname(path).toLowerCase();
  await writeFile(
    path,
    extension === '.npy' ? asNpy(buffer) : extension === '.csv' ? asCsv(buffer) : buffer.bytes,
  );
}

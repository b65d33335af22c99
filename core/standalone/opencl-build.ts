import type { ImageAccess } from '../image.ts';
import { rootSources } from '../source/includes.ts';
import type { Outline } from './outline.ts';
import type { Identifiers } from './print.ts';
import { quoted, withFinalNewline } from './text.ts';

/** What the C++ program and the Python script hand to an OpenCL driver alike. */

export const MEMORY_FLAGS: Record<ImageAccess, string> = {
  read: 'READ_ONLY',
  write: 'WRITE_ONLY',
  'read-write': 'READ_WRITE',
};

/** `source` is the one file itself, or lines that include each from `src`. `options` are code. */
export function openClBuild(
  { files, flags, constants }: Outline,
  names: Identifiers,
): { source: string; options: string } {
  const isAlone = files.length === 1;
  const includes = rootSources(files).map(({ name }) => `#include "${name}"\n`);
  const defines = constants
    .filter(({ isDefine }) => isDefine)
    .map(({ name }) => `define(${quoted(name)}, ${names.constant(name).identifier})`);
  return {
    source: `\n${isAlone ? withFinalNewline(files[0]!.text) : includes.join('')}`,
    options: [...(isAlone ? flags : ['-Isrc', ...flags]).map(quoted), ...defines].join(', '),
  };
}

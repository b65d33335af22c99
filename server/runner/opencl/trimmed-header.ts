import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withoutComments } from '../../../core/source/scan.ts';

/** The header's include guard. Defining it keeps PoCL from reading the whole one. */
export const SKIP_FULL_HEADER = '-D_OPENCL_H_';

const DECLARATION = /^\w[\w *]* __ovld [\w ]*?\b(\w+) ?\(.*\);\s*$/;

/**
 * PoCL spends nine tenths of a small build parsing opencl-c.h, with its 13,000 overloads. This is
 * the same header with only the functions that a source names, each with all of its overloads.
 */
export class TrimmedHeader {
  private readonly lines: { text: string; declares: string | undefined }[];

  constructor(path: string) {
    const text = withoutComments(readFileSync(path, 'utf8'))
      .replaceAll('\\\n', ' ')
      .replace(/^#ifndef _OPENCL_H_$/m, '#pragma clang system_header\n#if 1')
      .replace(/^#define _OPENCL_H_$/m, '')
      .replace(
        /^#include "(.*)"/gm,
        (_, name: string) => `#include "${join(dirname(path), name)}"`,
      );
    this.lines = text
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((line) => ({ text: line, declares: DECLARATION.exec(line)?.[1] }));
  }

  /** Undefined where the preprocessor could make a name that is not in the texts. */
  for(texts: readonly string[]): string | undefined {
    const code = texts.join('\n').replace(/\\[ \t]*\n/g, '');
    if (/##|%:|\?\?[=/]/.test(code)) return undefined;
    const names = new Set(code.match(/\w+/g));
    const wanted = this.lines.filter(({ declares }) => !declares || names.has(declares));
    return `${wanted.map(({ text }) => text).join('\n')}\n`;
  }
}

import { basename } from 'node:path';
import type { SourceFile } from '../../core/source/files.ts';
import { unquote } from '../../ptx/parse/parse.ts';

const NAMED_FILE = /^([ \t]*(?:\.file\s+\d+\s+|\/\/## File ))("[^"\n]*")/gm;

/** In PTX or SASS, gives files the playground's names. A toolkit's headers go in angle brackets, without their folder. */
export function withPlainFileNames(code: string, files: readonly SourceFile[]): string {
  const plainName = (path: string): string => {
    const header = /.*\/include\/(.*)/.exec(path)?.[1];
    if (header && !files.some(({ name }) => name.endsWith(`include/${header}`)))
      return `<${header}>`;
    const names = files.map(({ name }) => name).filter((name) => `/${path}`.endsWith(`/${name}`));
    return names.sort((a, b) => b.length - a.length)[0] ?? `<${basename(path)}>`;
  };
  return code.replace(
    NAMED_FILE,
    (_, start: string, path: string) => `${start}"${plainName(unquote(path))}"`,
  );
}

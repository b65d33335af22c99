import { diagnostic, type Diagnostic, type Severity } from './diagnostics.ts';
import { sourceLine, type SourceFile } from './source/files.ts';
import { resolveInclude } from './source/includes.ts';
import { withoutComments } from './source/scan.ts';

/** Reads the logs of clang-based OpenCL compilers and of NVIDIA's compilers into diagnostics. */

interface Entry {
  severity: Severity;
  message: string;
  code?: string | undefined;
  places: RawPlace[];
}

interface RawPlace {
  path: string;
  line: number;
  byteColumn?: number;
  /** The line as NVIDIA's compilers echo it above their caret; `byteColumn` counts in this. */
  echo?: string;
  note?: string;
}

const KIND = '(?<kind>(?:fatal |catastrophic |internal )?error|warning|note|remark)';
const FORMATS = [
  // clang, gcc:  file:3:7: error: text
  `^(?<path>.+?):(?<line>\\d+):(?:(?<column>\\d+):)? ${KIND}: (?<text>.*)`,
  // PoCL:  error: file:3:7 <Spelling=file:1:9>: text
  `^${KIND}: (?<path>.+?):(?<line>\\d+):(?<column>\\d+)(?: <Spelling=.*?>)?: (?<text>.*)`,
  // NVRTC, nvcc:  file(3): warning #177-D: text
  `^(?<path>.+?)\\((?<line>\\d+)\\): ${KIND}(?: #(?<number>\\d+)(?:-D)?)?: (?<text>.*)`,
  // ptxas and linkers, with no place in the source
  `^(?:[\\w.+-]+:? +(?! ))?(?:.*, line \\d+; )?(?<kind>error|fatal|warning) *: (?<text>.*)`,
].map((format) => new RegExp(format, 'i'));

const INCLUDED_FROM = /^(?:In file included|\s+) from (.+?):(\d+)[:,]/;
const INSTANTIATED =
  /^\s+(?:detected during:? )?(instantiation of .*) at line (\d+)(?: of (.+))?$/s;
const HOST_FOLDER = /(?<=declared at line \d+ of )\/.*\//;
const MOST_REPORTED = 100;

function readEntries(log: string): Entry[] {
  const entries: Entry[] = [];
  let includers: RawPlace[] = [];
  const lines = log.split('\n').map((line) => line.slice(0, 4000));
  for (const [index, text] of lines.entries()) {
    const last = entries.at(-1);
    const [lastPlace] = last?.places ?? [];
    const included = INCLUDED_FROM.exec(text);
    const instantiated = INSTANTIATED.exec(text.trimEnd());
    const found = FORMATS.map((format) => format.exec(text)?.groups).find(Boolean);
    if (included) {
      includers.push({ path: included[1]!, line: Number(included[2]), note: 'included from here' });
    } else if (instantiated && last) {
      const [, note, line, path = lastPlace?.path ?? ''] = instantiated;
      last.places.push({ path, line: Number(line), note: `in the ${note}` });
    } else if (/^\s*\^\s*$/.test(text) && lastPlace && lastPlace.byteColumn === undefined) {
      // The echoed line is indented by two spaces.
      lastPlace.byteColumn = Math.max(1, text.indexOf('^') - 1);
      lastPlace.echo = lines[index - 1]?.slice(2) ?? '';
    } else if (found && !/^\s/.test(text)) {
      const { kind = '', path, line, column, number } = found;
      const place: RawPlace = { path: path ?? '', line: Number(line) };
      if (column) place.byteColumn = Number(column);
      entries.push({
        severity: /error|fatal/i.test(kind) ? 'error' : /warning/i.test(kind) ? 'warning' : 'note',
        message: found.text!.replace(HOST_FOLDER, '').trim(),
        code: number,
        places: [...(path ? [place] : []), ...includers],
      });
      includers = [];
    } else if (
      last &&
      lastPlace?.echo === undefined &&
      /^ {10,}(?:argument|operand|object) type/.test(text)
    ) {
      last.message += `; ${text.trim()}`;
    }
  }
  return entries;
}

function characterColumn(line: string, byteColumn: number): number {
  const before = new TextEncoder().encode(line).subarray(0, byteColumn - 1);
  return new TextDecoder().decode(before).length + 1;
}

const TOKEN = /\w+|\S/g;

/** nvcc echoes a line after the preprocessor, so the caret's token is looked up in the real one. */
function columnIn(line: string, { byteColumn, echo }: RawPlace): number | null {
  if (byteColumn === undefined) return null;
  if (echo === undefined || echo.trimEnd() === line.replaceAll('\t', ' ').trimEnd()) {
    return characterColumn(line, byteColumn);
  }
  const caret = characterColumn(echo, byteColumn) - 1;
  const echoed = [...echo.matchAll(TOKEN)];
  const culprit = echoed.find((token) => token.index + token[0].length > caret);
  const same = (token: RegExpExecArray): boolean => token[0] === culprit?.[0];
  const occurrence = echoed.filter(same).findIndex((token) => token === culprit);
  const candidates = [...withoutComments(line).matchAll(TOKEN)].filter(same);
  const found = candidates[occurrence] ?? candidates.at(-1);
  return found ? found.index + 1 : null;
}

/** `folder` is where the compiler saw the files; it never shows in a message. */
export function parseCompilerLog(
  log: string,
  files: readonly SourceFile[],
  folder: string,
): Diagnostic[] {
  const fileOf = ({ path }: RawPlace): string | undefined => {
    const name = resolveInclude('', path);
    return files.find((file) => file.name === name)?.name;
  };
  const diagnostics: Diagnostic[] = [];
  for (const { severity, message, code, places } of readEntries(log.replaceAll(`${folder}/`, ''))) {
    // The location is the innermost one in the user's own files.
    const [place, ...outer] = places.filter(fileOf);
    const file = (place && fileOf(place)) ?? null;
    const line = place?.line ?? null;
    const previous = diagnostics.at(-1);
    if (severity === 'note' && previous) {
      if (previous.related.length < 10) previous.related.push({ file, line, message });
      if (previous.file === null && file !== null) Object.assign(previous, { file, line });
      continue;
    }
    if (diagnostics.length === MOST_REPORTED) break;
    // Nobody can act on a warning about the toolkit's own headers.
    if (severity === 'warning' && places.length > 0 && !place) continue;
    const column = place ? columnIn(sourceLine(files, file, line) ?? '', place) : null;
    const related = outer.map((at) => ({ file: fileOf(at)!, line: at.line, message: at.note! }));
    const name = code ? `compiler-${code}` : 'compiler';
    diagnostics.push(diagnostic(severity, name, message, { file, line, column, related }));
  }
  return diagnostics;
}

/** A failed build always has an error, even where its log is in no known format. */
export function withAnError(diagnostics: Diagnostic[], log: string): Diagnostic[] {
  if (diagnostics.some((entry) => entry.severity === 'error')) return diagnostics;
  const message = log.trim().slice(0, 4000) || 'The compiler failed and gave no reason.';
  return [...diagnostics, diagnostic('error', 'compiler', message)];
}

import { parseCompilerLog, withAnError } from '../../../core/compiler-log.ts';
import { diagnostic, RunFailure, type Diagnostic, type Place } from '../../../core/diagnostics.ts';
import { firstMention } from '../../../core/program/mentions.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import { describeLookalikes } from '../../../core/source/typography.ts';
import { qualifiedName } from '../../../ptx/demangle.ts';
import { withCompatibilityNotes } from './compatibility.ts';
import { LIBRARIES } from './libraries.ts';

/** Turns a build's log into diagnostics. A linker's dump never reaches a user. */

export interface BuildLog {
  log: string;
  files: readonly SourceFile[];
  folder: string;
  isSimulated: boolean;
}

const MOST_NAMED = 10;
const RUNTIME_CALL = /^(?:__)?(?:cuda|cu|hip)[A-Z]/;
const UNDECLARED =
  /identifier "(\w+)" is undefined|['‘](\w+)['’] (?:was not declared|does not name a type|has not been declared|undeclared)|(?:unknown type name|undeclared identifier) ['‘](\w+)/;
const GRAPHICS = /\b(?:GL|GLFW|SDL2?|X11|opencv2|vulkan)\/[\w./]+|\b(?:mpi|windows|conio)\.h/i;

export function readLog({ log, files, folder }: BuildLog): Diagnostic[] {
  const all = parseCompilerLog(log.replace(/^collect2.*/gm, ''), files, folder).map((entry) => ({
    ...entry,
    message: entry.message.replace(/\b_Z\w+/g, (symbol) => qualifiedName(symbol)),
  }));
  // The host's half and the device's say most things twice.
  const distinct = new Map(
    all.map((entry) => [`${entry.file}:${entry.line}:${entry.message}`, entry]),
  );
  return withCompatibilityNotes([...distinct.values()]);
}

export function explainRejection(build: BuildLog): RunFailure {
  const diagnostics = readLog(build);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const absent = errors.flatMap(({ message, file, line, column }) => {
    const name = UNDECLARED.exec(message)?.slice(1).find(Boolean);
    const header = /No such file|file not found/.test(message) && GRAPHICS.exec(message)?.[0];
    const text = header
      ? `${header} belongs to a library that a program here cannot have: there is no window, and no network. Write a picture as a file instead.`
      : name && describeLibrary(name, build.isSimulated);
    return text ? [diagnostic('error', 'library', text, { file, line, column })] : [];
  });
  if (absent.length > 0) return new RunFailure('unsupported', absent.slice(0, 1));
  const pasted = build.files.flatMap((file) => describeLookalikes(file, 'error'));
  const told = withAnError(diagnostics, build.log.replaceAll(`${build.folder}/`, ''));
  return new RunFailure('compile-error', [...pasted, ...told]);
}

export function explainLinkFailure(build: BuildLog): RunFailure {
  const { log, files, isSimulated } = build;
  const symbols = new Map<string, { kind: string; place: Place }>();
  for (const [, lead = '', kind = '', symbol = ''] of log.matchAll(
    /^(.*?)(undefined reference to|multiple definition of) [`'](.*?)(?:'(?:;|$| in )|$)/gim,
  )) {
    const name = symbol.startsWith('_Z') ? qualifiedName(symbol) : symbol;
    if (!symbols.has(name)) symbols.set(name, { kind, place: placeIn(lead, name, files) });
  }
  const all = [...symbols].map(([name, facts]) => ({ name, ...facts }));
  const lacked = all.flatMap(({ name: symbol, place }) => {
    const name = withoutVersion(symbol);
    const isCall = isSimulated && RUNTIME_CALL.test(name) && !name.includes('(');
    const text =
      describeLibrary(name, isSimulated) ??
      (isCall && `The simulator does not implement ${name}, so the program was not run.`);
    return text ? [diagnostic('error', isCall ? 'api' : 'library', text, place)] : [];
  });
  if (lacked.length > 0) return new RunFailure('unsupported', lacked.slice(0, MOST_NAMED));
  const errors = all.slice(0, MOST_NAMED).map(({ name, kind, place }) => {
    const message = kind.startsWith('multiple')
      ? `${name} is defined in more than one source. All of a program's sources are linked together.`
      : `${name} is used, but none of the sources defines it. Is a file missing, or an extern "C"?`;
    return diagnostic('error', 'link', message, place);
  });
  return new RunFailure(
    'compile-error',
    withAnError(errors, log.replaceAll(`${build.folder}/`, '')),
  );
}

function withoutVersion(symbol: string): string {
  return symbol.replace(/(?:_v\d)?(?:_pt(?:sz|ds))?$/, '');
}

function describeLibrary(name: string, isSimulated: boolean): string | undefined {
  const library = LIBRARIES.find(({ names }) => names.test(name));
  if (!library) return undefined;
  const reason = isSimulated
    ? 'which is machine code for a real card, so the simulator cannot run it'
    : "which this host's CUDA toolkit lacks, or whose header is not included";
  return `${name} is part of ${library.name}, ${reason}.`;
}

/** The line that the linker names, or else the first with the symbol in it. */
function placeIn(lead: string, symbol: string, files: readonly SourceFile[]): Place {
  const [, path = '', line] = /(?<![^:])([^:]*):(\d+)/.exec(lead) ?? [];
  const file = files.find(({ name }) => path.trim() === name || path.endsWith(`/tmp/${name}`));
  if (file) return { file: file.name, line: Number(line) };
  const word = /\b(\w+)(?:[<(]|$)/.exec(withoutVersion(symbol))?.[1];
  return (word && firstMention(files, new RegExp(`\\b${word}\\b`))) || {};
}

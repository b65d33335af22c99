import { rmSync } from 'node:fs';
import { mkdir, chmod, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { failure, type RunFailure } from '../../core/diagnostics.ts';
import { overLimit, type Limits } from '../../core/limits.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { rootSources } from '../../core/source/includes.ts';
import { extensionOf } from '../../core/source/language.ts';
import type { ConfinedProcess } from '../sandbox/confined-process.ts';
import type { Confinement, Sandbox } from '../sandbox/sandbox.ts';
import type { CudaRequest } from './cuda-request.ts';
import { withPlainFileNames } from './file-names.ts';
import { newHolder, shownIn, type Standby } from './standby.ts';

const MOST_CODE_BYTES = 64 * 1024 ** 2;
const MOST_LOG_BYTES = 1024 ** 2;
/** A compiler that was run ahead gives its status here, before it has ended. */
const STATUS_CHANNEL = 3;
const OUT_OF_MEMORY =
  /^(?:.*error: )?(?:LLVM ERROR: )?out of memory|^(?:terminate called.*|std::)bad_alloc/im;

/** Everything that decides a compiler's output. */
export interface Translation {
  files: SourceFile[];
  flags: string[];
  instances: string[];
  output: CudaRequest['output'];
  architecture: number;
}

export interface Attempt {
  built: boolean;
  log: string;
  /** Where the compiler saw the files. */
  folder: string;
  instances: Record<string, string>;
  code: Uint8Array;
}

/** How to call one compiler. It writes code to stdout and its log to stderr. */
export interface CompilerProgram {
  /** With its release, for people. */
  name: string;
  /** Said with every build, where this is not the compiler that the user would expect. */
  caveat?: string;
  /** Text to follow the user's sources. */
  epilogue: (translation: Translation) => string;
  confinement(translation: Translation, unit: string, folder: string): CompilerConfinement;
  /** The start of that command, where it can be run ahead and take the rest on stdin. */
  ahead?: CompilerConfinement;
  readOutput(stdout: Buffer, translation: Translation): Pick<Attempt, 'instances' | 'code'>;
  /** The exit statuses that mean a mistake in the source. */
  rejections: number[];
}
export type CompilerConfinement = Omit<Confinement, 'memoryBytes'>;

export interface CompileContext {
  sandbox: Sandbox;
  standby: Standby | undefined;
  limits: Limits;
  signal: AbortSignal;
}

export async function compileOnce(
  program: CompilerProgram,
  translation: Translation,
  { sandbox, standby, limits, signal }: CompileContext,
): Promise<Attempt> {
  const memoryBytes = limits.hostMemory;
  const ahead = program.ahead && { ...program.ahead, memoryBytes };
  const waiting = ahead && standby?.take(ahead);
  const holder = waiting?.holder ?? newHolder();
  try {
    const shown = shownIn(holder);
    const [unit, folder] = [
      join(shown, `unit${extensionOf(translation.files[0]!.name)}`),
      join(shown, 'source'),
    ];
    const includes = rootSources(translation.files).map(
      ({ name }) => `#include "source/${name}"\n`,
    );
    await writeReadable(holder, unit, includes.join('') + program.epilogue(translation));
    await writeSources(holder, folder, translation.files);

    signal.throwIfAborted();
    const wanted = program.confinement(translation, unit, folder);
    const readable = [...wanted.readable, shown];
    const child = waiting?.child ?? sandbox.start({ ...wanted, readable, memoryBytes });
    const rest = waiting ? wanted.command.slice(ahead.command.length) : [];
    child.channel(0).end(rest.map((word) => `${word}\0`).join(''));
    const { stdout, log, status, isCut } = await awaitCompiler(
      child,
      limits,
      signal,
      waiting && STATUS_CHANNEL,
    );
    if (status === 0) {
      const { instances, code } = program.readOutput(stdout, translation);
      const named =
        translation.output === 'cubin'
          ? code
          : Buffer.from(withPlainFileNames(Buffer.from(code).toString(), translation.files));
      return { built: true, log, folder, instances, code: named };
    }
    if (program.rejections.includes(status) || isCut) {
      return { built: false, log, folder, instances: {}, code: new Uint8Array() };
    }
    throw compilerCrash(status, log);
  } finally {
    waiting?.child.kill();
    if (ahead) standby?.refill(ahead);
    rmSync(holder, { recursive: true, force: true });
  }
}

/** `isCut` says that it was ended for a log without end. */
export async function awaitCompiler(
  child: ConfinedProcess,
  limits: Limits,
  signal: AbortSignal,
  statusChannel?: number,
): Promise<{ stdout: Buffer; log: string; status: number; isCut: boolean }> {
  const { stdout, stderr, exit } = await child.finish(
    MOST_CODE_BYTES,
    MOST_LOG_BYTES,
    signal,
    statusChannel,
  );
  const log = stderr.toString();
  if (exit.overMemory || (exit.status !== 0 && OUT_OF_MEMORY.test(log))) {
    throw overLimit('hostMemory', limits, 'The compiler ran out of memory.');
  }
  if (stdout.length > MOST_CODE_BYTES) {
    throw failure('limit', 'code-size', 'The compiled code is larger than 64 MiB.');
  }
  return { stdout, log, status: exit.status, isCut: stderr.length > MOST_LOG_BYTES };
}

export function compilerCrash(status: number, log: string): RunFailure {
  const message = `The compiler stopped with status ${status}. ${log.slice(0, 1000)}`;
  return failure('host-error', 'compiler-crash', message.trim());
}

export async function writeSources(
  top: string,
  folder: string,
  files: readonly SourceFile[],
): Promise<void> {
  // So that messages, line tables and __FILE__ have the playground's name and not this folder's.
  for (const { name, text } of files)
    await writeReadable(top, join(folder, name), `#line 1 "${name}"\n${text}`);
}

/** Whatever the server's umask, since the compiler may run as another user. */
export async function writeReadable(top: string, path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
  for (let at = path; at !== top; at = dirname(at)) await chmod(at, 0o755);
}

import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ADDON, BUILDER_SCRIPT, NVRTC_PROGRAM } from '../../server/paths.ts';
import { NO_SANDBOX, type Confinement, type Sandbox } from '../../server/sandbox/sandbox.ts';

/** A report still shows in this where stderr is muted, as it is while OpenCL builds. */
const REPORT_STATUS = 97;
const REPORT = /==ERROR: (?:Address|Leak)Sanitizer|: runtime error: /;
const KNOWN_LEAKS = join(import.meta.dirname, 'known-leaks.supp');
const OPTIONS = [
  `exitcode=${REPORT_STATUS}`,
  // Lanewise catches faults itself, and a program may ask for too much.
  ...['handle_segv=0', 'handle_sigbus=0', 'handle_sigfpe=0', 'use_sigaltstack=0'],
  'allocator_may_return_null=1',
  // The first 250 device addresses lie in the gap. The rest are shadow memory, and cannot be used.
  'protect_shadow_gap=0',
  // Tracing every allocation of PoCL's compiler would double the time.
  'malloc_context_size=4',
].join(':');

/** Runners are killed, so there is no exit at which to look for leaks. A script of `withBinding` has one. */
const checksLeaks = ({ command }: Confinement): boolean => command.includes(ADDON);

/** The stderr of each process in which a sanitizer has found something. */
export const reports = new Set<{ text: string }>();

/** The real sandbox, in which runners, programs and the NVRTC program have the sanitizers' runtime. */
export function sanitizing(sandbox: Sandbox, cxx: string): Sandbox {
  const query = execFileSync(cxx, ['-print-file-name=libasan.so'], { encoding: 'utf8' });
  const runtime = realpathSync(query.trim());
  return {
    confines: sandbox.confines,
    start(confinement) {
      // The search for leaks needs ptrace, which the sandbox refuses.
      const starter = checksLeaks(confinement) ? NO_SANDBOX : sandbox;
      const child = starter.start(withSanitizers(confinement, runtime));
      const stderr = { text: '' };
      child.channel(2).on('data', (bytes: Buffer) => {
        stderr.text += bytes.toString();
        if (REPORT.test(stderr.text)) reports.add(stderr);
      });
      void child.exited.then(({ status }) => {
        if (status !== REPORT_STATUS) return;
        stderr.text += 'A sanitizer ended the process.';
        reports.add(stderr);
      });
      return child;
    },
  };
}

function withSanitizers(confinement: Confinement, runtime: string): Confinement {
  const { command } = confinement;
  const readable = [...confinement.readable, dirname(runtime)];
  if (command.includes(BUILDER_SCRIPT)) {
    // A program is instrumented too, so that its variables have the bounds that the stand-in must keep.
    const env = { ...confinement.env, NVCC_APPEND_FLAGS: '-Xcompiler=-fsanitize=address' };
    const link = (word: string): string =>
      word.replace('"-no-pie"', '$&,"-Wl,--no-as-needed","-lasan"');
    return { ...confinement, command: command.map(link), readable, env };
  }
  if (![process.execPath, NVRTC_PROGRAM].includes(command[0]!)) return confinement;
  const settings = [
    `LD_PRELOAD=${runtime}`,
    `ASAN_OPTIONS=${OPTIONS}:detect_leaks=${Number(checksLeaks(confinement))}`,
    `UBSAN_OPTIONS=exitcode=${REPORT_STATUS}:print_stacktrace=1`,
  ];
  if (checksLeaks(confinement)) {
    settings.push(
      `LSAN_OPTIONS=suppressions="${KNOWN_LEAKS}":print_suppressions=0`,
      // PoCL's linker would inherit the check, and it frees nothing.
      'NODE_OPTIONS=--import="data:text/javascript,delete process.env.LD_PRELOAD"',
    );
  }
  // Before GCC 14 the runtime's fixed heap collides with widely randomised addresses.
  const fixed = ['setarch', '--addr-no-randomize'];
  return { ...confinement, command: [...fixed, 'env', ...settings, ...command], readable };
}

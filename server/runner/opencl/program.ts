import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseCompilerLog, withAnError } from '../../../core/compiler-log.ts';
import type { Build, DeviceInfo, Program } from '../../../core/device.ts';
import { RunFailure } from '../../../core/diagnostics.ts';
import { macroFlags } from '../../../core/flags.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import { rootSources } from '../../../core/source/includes.ts';
import { CHANNEL } from '../messages.ts';
import { Mute, type Handle, type Native, type OpenClBuild } from '../native.ts';
import { readSignatures } from './signatures.ts';
import { findStructs } from './structs.ts';
import { SKIP_FULL_HEADER, type TrimmedHeader } from './trimmed-header.ts';
import { PROBE_KERNEL, TypeProbe } from './type-probe.ts';

const FOLDER = join(tmpdir(), 'source');
const BUILTINS = join(tmpdir(), 'builtins.h');

export interface OpenClProgram extends Program {
  handle: Handle<'cl_program'>;
  /** Kernel names in the binding's order. */
  order: string[];
  /** A run would leave its variables changed, so it is not used twice. */
  hasState: boolean;
}

/** Builds programs for one device, and keeps the latest so that only an edit compiles again. */
export class ProgramBuilder {
  private latest: { digest: string; program: OpenClProgram } | undefined;

  constructor(
    private readonly native: Native,
    private readonly context: Handle<'cl_context'>,
    private readonly device: DeviceInfo,
    private readonly header: TrimmedHeader | undefined,
  ) {}

  build({ files, flags, defines }: Build): OpenClProgram {
    const options = [...flags, ...macroFlags(defines)];
    const digest = createHash('sha256')
      .update(JSON.stringify([files, options]))
      .digest('hex');
    if (this.latest?.digest === digest && !this.latest.program.hasState) return this.latest.program;

    rmSync(FOLDER, { recursive: true, force: true });
    for (const { name, text } of files) {
      mkdirSync(dirname(join(FOLDER, name)), { recursive: true });
      writeFileSync(join(FOLDER, name), text);
    }
    // Included files keep their names in the log. The digest is for drivers that cache by this text.
    const includes = rootSources(files).map(({ name }) => `#include "${join(FOLDER, name)}"\n`);
    const source = `// ${digest}\n${includes.join('')}`;
    const { program: handle, log, kernels, hasState } = this.compile(source, options, files);
    const diagnostics = parseCompilerLog(log, files, FOLDER);
    if (!handle) throw new RunFailure('compile-error', withAnError(diagnostics, log));

    const lenient = options.filter((option) => option !== '-Werror');
    const signatures = readSignatures(
      kernels,
      new TypeProbe(findStructs(files), this.device.supportsDouble),
      (probe) => this.runProbe(this.compile(source + probe.source(), lenient, files), probe.size),
      files,
    );
    if (this.latest) this.native.release(this.latest.program.handle);
    const order = kernels.map((kernel) => kernel.name);
    this.latest = {
      digest,
      program: { handle, order, hasState, diagnostics, kernels: signatures },
    };
    return this.latest.program;
  }

  /** A build that fails with the trimmed header is repeated with the whole one, which has the last word. */
  private compile(source: string, options: string[], files: readonly SourceFile[]): OpenClBuild {
    const builtins = this.header?.for([...files.map((file) => file.text), ...options]);
    if (builtins) {
      writeFileSync(BUILTINS, builtins);
      const quick = this.callDriver(`#include "${BUILTINS}"\n${source}`, [
        SKIP_FULL_HEADER,
        ...options,
      ]);
      if (quick.program) return quick;
    }
    return this.callDriver(source, options);
  }

  /** The log has every message, so what the compiler prints besides ("1 error generated") is dropped. */
  private callDriver(source: string, options: string[]): OpenClBuild {
    const all = ['-cl-kernel-arg-info', `-I${FOLDER}`, ...options].join(' ');
    const build = new Mute(this.native, CHANNEL.stderr).during(() =>
      this.native.opencl.build(this.context, source, all),
    );
    return withOwnNames(build);
  }

  private runProbe({ program, kernels }: OpenClBuild, count: number): Uint32Array | undefined {
    const { opencl } = this.native;
    if (!program) return undefined;
    const answers = new Uint32Array(count);
    const buffer = opencl.allocate(this.context, PROBE_KERNEL, answers.byteLength);
    const index = kernels.findIndex((kernel) => kernel.name === PROBE_KERNEL);
    opencl.launch(program, index, [buffer], 1, [0, 0, 0], [1, 1, 1], [1, 1, 1]);
    opencl.finish(this.context);
    opencl.read(buffer, new Uint8Array(answers.buffer));
    for (const handle of [buffer, program]) this.native.release(handle);
    return answers;
  }
}

/** PoCL renames its built-ins with macros, which also catch a kernel called rotate or an int called step. */
function withOwnNames(build: OpenClBuild): OpenClBuild {
  const restore = (text: string): string => text.replace(/\b_cl_(?=\w)/g, '');
  const kernels = build.kernels.map((kernel) => ({
    ...kernel,
    name: restore(kernel.name),
    parameters: kernel.parameters.map((each) => ({
      ...each,
      name: restore(each.name),
      typeName: restore(each.typeName),
    })),
  }));
  return { ...build, kernels, log: restore(build.log) };
}

import {
  groupsOf,
  type Argument,
  type Build,
  type Device,
  type DeviceInfo,
  type KernelCall,
  type Program,
} from '../../../core/device.ts';
import { launchError } from '../../../core/diagnostics.ts';
import { didYouMean, formatBytes } from '../../../core/wording.ts';
import { qualifiedName } from '../../../ptx/demangle.ts';
import { variableBytes } from '../../../ptx/parse/syntax.ts';
import { CHANNEL } from '../messages.ts';
import { Mute, type Handle, type Native } from '../native.ts';
import { buildCuda, type CompileCuda, type CudaProgram } from './compile.ts';
import { explainDriverError } from './errors.ts';

// The driver's ring overwrites its oldest lines. At this size the output limit is met first.
const PRINTF_BYTES = 16 * 1024 ** 2;

export class CudaDevice implements Device {
  private readonly context: Handle<'CUcontext'>;
  private readonly output: Mute;
  private readonly buffers = new Map<string, Handle<'CUdeviceptr'>>();
  private loaded: { module: Handle<'CUmodule'>; program: CudaProgram } | undefined;

  constructor(
    private readonly native: Native,
    library: string,
    ordinal: number,
    readonly info: DeviceInfo,
    private readonly compile: CompileCuda,
  ) {
    this.context = native.cuda.open(library, ordinal, PRINTF_BYTES);
    this.output = new Mute(native, CHANNEL.stdout);
  }

  async load(build: Build): Promise<Program> {
    const program = buildCuda(this.compile, build, true);
    const module = this.call((cuda) => cuda.load(this.context, program.cubin!));
    this.loaded = { module, program };
    const kernels = program.compiled.map(({ symbol, signature }) => {
      const { maxThreads, sharedBytes } = this.call((cuda) => cuda.describeKernel(module, symbol));
      return { ...signature, maxThreads, staticSharedBytes: sharedBytes };
    });
    return { kernels, diagnostics: program.diagnostics };
  }

  async allocate(name: string, bytes: number): Promise<void> {
    const buffer = this.call((cuda) => cuda.allocate(this.context, bytes));
    this.buffers.set(name, buffer);
  }

  async write(name: string, bytes: Uint8Array): Promise<void> {
    this.call((cuda) => cuda.write(this.buffers.get(name)!, bytes));
  }

  async writeSymbol(name: string, bytes: Uint8Array): Promise<void> {
    const { module, program } = this.loaded!;
    const variables = program.debugBuild.variables.filter(({ space }) => space !== 'shared');
    const names = variables.map((variable) => qualifiedName(variable.name));
    const variable = variables[names.indexOf(name)];
    const field = `symbols.${name}`;
    if (!variable) {
      const message = `the source has no __constant__ or __device__ variable ${name}.`;
      throw launchError(field, message + didYouMean(name, names));
    }
    if (bytes.length > variableBytes(variable)) {
      const room = formatBytes(variableBytes(variable));
      throw launchError(
        field,
        `${name} holds ${room}, but its buffer has ${formatBytes(bytes.length)}.`,
      );
    }
    this.call((cuda) => cuda.writeSymbol(module, variable.name, bytes));
  }

  launch(call: KernelCall): void {
    const { module, program } = this.loaded!;
    const { symbol } = program.compiled.find(({ signature }) => signature.name === call.kernel)!;
    const args = call.args.map((argument) => this.bytesOf(argument));
    const [groups, threads] = [groupsOf(call), call.threads!];
    this.call((cuda) => cuda.launch(module, symbol, args, groups, threads, call.sharedBytes));
  }

  async finish(): Promise<number[]> {
    try {
      return this.call((cuda) => cuda.finish(this.context));
    } finally {
      this.native.process.flushOutput();
    }
  }

  async read(name: string, into: Uint8Array): Promise<void> {
    this.call((cuda) => cuda.read(this.buffers.get(name)!, into));
  }

  mute(muted: boolean): void {
    this.output.set(muted);
  }

  /** The module goes too, so that `__device__` variables start afresh in the next run. */
  release(): void {
    try {
      this.native.cuda.finish(this.context);
    } catch {
      // This only forgets the launches of a run that has failed already.
    }
    for (const buffer of this.buffers.values()) this.native.release(buffer);
    if (this.loaded) this.native.release(this.loaded.module);
    this.buffers.clear();
    this.loaded = undefined;
  }

  private bytesOf(argument: Argument): Uint8Array {
    const { bytes, pointers } =
      argument.kind === 'value'
        ? argument
        : {
            bytes: new Uint8Array(8),
            pointers: argument.kind === 'buffer' ? [{ offset: 0, buffer: argument.buffer }] : [],
          };
    const filled = bytes.slice();
    for (const { offset, buffer } of pointers) {
      const address = this.native.cuda.address(this.buffers.get(buffer)!);
      new DataView(filled.buffer).setBigUint64(offset, address, true);
    }
    return filled;
  }

  private call<T>(action: (cuda: Native['cuda']) => T): T {
    try {
      return action(this.native.cuda);
    } catch (error) {
      throw explainDriverError(error, this.info.name);
    }
  }
}

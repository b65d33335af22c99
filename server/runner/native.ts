import { createRequire } from 'node:module';
import type { Triple } from '../../core/device.ts';
import type { ImageAccess } from '../../core/image.ts';

/** The addon's functions, as native/ defines them. A driver's error has a numeric `status`. */

declare const kind: unique symbol;

/** Owns a native object until it is released or collected. */
export interface Handle<Kind extends string = string> {
  readonly [kind]: Kind;
}

export interface OpenClDeviceFacts {
  name: string;
  vendor: string;
  driver: string;
  version: string;
  languageVersion: string;
  extensions: string;
  platform: string;
  platformVersion: string;
  processor: 'gpu' | 'cpu' | 'other';
  uuid: string;
  computeUnits: number;
  clockMHz: number;
  memoryBytes: number;
  cacheBytes: number;
  bufferBytes: number;
  constantBytes: number;
  localBytes: number;
  threadsPerBlock: number;
  threads: number[];
  /** The most columns and rows of an image; empty where the device has none. */
  imageSize: [number, number] | [];
}

export interface OpenClParameterFacts {
  name: string;
  typeName: string;
  space: 'private' | 'global' | 'local' | 'constant';
  isConst: 0 | 1;
  /** Of an image. */
  access: ImageAccess;
}

export interface OpenClKernelFacts {
  name: string;
  /** Zeros where the source fixes no size. */
  requiredThreads: Triple;
  maxThreads: number;
  localBytes: number;
  parameters: OpenClParameterFacts[];
}

export interface OpenClBuild {
  program: Handle<'cl_program'> | null;
  log: string;
  /** It has program-scope variables. */
  hasState: boolean;
  kernels: OpenClKernelFacts[];
}

/** A value's bytes, a size of local memory, or a buffer, image or sampler. */
export type OpenClArgument = Uint8Array | number | Handle<'cl_mem' | 'image' | 'cl_sampler'> | null;

interface OpenCl {
  devices(library: string): OpenClDeviceFacts[];
  open(library: string, index: number): Handle<'cl_context'>;
  build(context: Handle<'cl_context'>, source: string, options: string): OpenClBuild;
  allocate(context: Handle<'cl_context'>, name: string, bytes: number): Handle<'cl_mem'>;
  write(buffer: Handle<'cl_mem'>, bytes: Uint8Array): void;
  read(buffer: Handle<'cl_mem'>, into: Uint8Array): void;
  /** On a CPU device: the offset of a byte that was written just outside the buffer. */
  strayWrite(buffer: Handle<'cl_mem'>): number | null;
  /** Orders, types and modes are the header's names without `CL_`. */
  createImage(
    context: Handle<'cl_context'>,
    order: string,
    type: string,
    width: number,
    height: number,
  ): Handle<'image'>;
  copyToImage(buffer: Handle<'cl_mem'>, image: Handle<'image'>): void;
  copyToBuffer(image: Handle<'image'>, buffer: Handle<'cl_mem'>): void;
  createSampler(
    context: Handle<'cl_context'>,
    normalized: boolean,
    address: string,
    filter: string,
  ): Handle<'cl_sampler'>;
  launch(
    program: Handle<'cl_program'>,
    kernel: number,
    args: OpenClArgument[],
    axes: number,
    offset: Triple,
    global: Triple,
    local: Triple | null,
  ): void;
  finish(context: Handle<'cl_context'>): number[];
}

export interface CudaDeviceFacts {
  name: string;
  uuid: string;
  driverVersion: number;
  memoryBytes: number;
  major: number;
  minor: number;
  multiprocessors: number;
  clockKHz: number;
  busWidth: number;
  cacheBytes: number;
  warpSize: number;
  registersPerBlock: number;
  constantBytes: number;
  sharedBytes: number;
  sharedBytesOptIn: number;
  hasWatchdog: number;
  threadsPerBlock: number;
  threads: Triple;
  groups: Triple;
}

interface Cuda {
  devices(library: string): CudaDeviceFacts[];
  open(library: string, ordinal: number, printfBytes: number): Handle<'CUcontext'>;
  load(context: Handle<'CUcontext'>, image: Uint8Array): Handle<'CUmodule'>;
  describeKernel(
    module: Handle<'CUmodule'>,
    symbol: string,
  ): Record<'maxThreads' | 'sharedBytes' | 'registers', number>;
  writeSymbol(module: Handle<'CUmodule'>, symbol: string, bytes: Uint8Array): void;
  allocate(context: Handle<'CUcontext'>, bytes: number): Handle<'CUdeviceptr'>;
  address(buffer: Handle<'CUdeviceptr'>): bigint;
  write(buffer: Handle<'CUdeviceptr'>, bytes: Uint8Array): void;
  read(buffer: Handle<'CUdeviceptr'>, into: Uint8Array): void;
  launch(
    module: Handle<'CUmodule'>,
    symbol: string,
    args: Uint8Array[],
    groups: Triple,
    threads: Triple,
    sharedBytes: number,
  ): void;
  finish(context: Handle<'CUcontext'>): number[];
}

export interface Native {
  opencl: OpenCl;
  cuda: Cuda;
  process: {
    /** Sends a descriptor to /dev/null until the handle is released. */
    silence(descriptor: number): Handle<'silence'>;
    flushOutput(): void;
    /** On a crash, writes `SIGNAL ADDRESS [OFFSET SIZE BUFFER]` there and exits. */
    reportCrashesTo(descriptor: number): void;
  };
  release(handle: Handle): void;
}

export function loadNative(path: string): Native {
  return createRequire(import.meta.url)(path) as Native;
}

export function statusOf(error: unknown): number | undefined {
  const hasStatus = error instanceof Error && 'status' in error;
  return hasStatus && typeof error.status === 'number' ? error.status : undefined;
}

/** Drops what is written to a descriptor while it is switched on. */
export class Mute {
  private silence: Handle | undefined;

  constructor(
    private readonly native: Native,
    private readonly descriptor: number,
  ) {}

  set(muted: boolean): void {
    if (this.silence) this.native.release(this.silence);
    this.silence = muted ? this.native.process.silence(this.descriptor) : undefined;
  }

  during<T>(action: () => T): T {
    this.set(true);
    try {
      return action();
    } finally {
      this.set(false);
    }
  }
}

import {
  groupsOf,
  type Argument,
  type Build,
  type Device,
  type DeviceInfo,
  type KernelCall,
  type Program,
} from '../../core/device.ts';
import { diagnostic, failure } from '../../core/diagnostics.ts';
import { buildShader, firstParagraph, type Pipeline, type Shader } from './shader.ts';

const NO_TIMERS =
  'This browser has no GPU timers, so kernel times include sending the work and waiting for it.';

/** Copies and bindings come in multiples of four bytes. */
const padded = (bytes: number): number => Math.ceil(bytes / 4) * 4;

export class WebGpuDevice implements Device {
  private loss: GPUDeviceLostInfo | undefined;
  private readonly hasTimers: boolean;
  private latest: { source: string; shader: Shader } | undefined;
  /** Named buffers, and those made to hold an argument's bytes. */
  private readonly buffers = new Map<string | Uint8Array, GPUBuffer>();
  private queued: { call: KernelCall; pipeline: Pipeline }[] = [];

  constructor(
    private readonly gpu: GPUDevice,
    readonly info: DeviceInfo,
  ) {
    this.hasTimers = gpu.features.has('timestamp-query');
    void gpu.lost.then((loss) => (this.loss = loss));
  }

  get isLost(): boolean {
    return this.loss !== undefined;
  }

  async load(build: Build): Promise<Program> {
    const source = JSON.stringify([build.files, build.defines]);
    if (this.latest?.source !== source) {
      this.latest = { source, shader: await this.unlessLost(buildShader(this.gpu, build)) };
    }
    const { kernels, diagnostics } = this.latest.shader;
    const notes = this.hasTimers ? [] : [diagnostic('note', 'no-timers', NO_TIMERS)];
    return { kernels, diagnostics: [...diagnostics, ...notes] };
  }

  async allocate(name: string, bytes: number): Promise<void> {
    await this.checked(() => this.buffers.set(name, this.createBuffer(name, bytes)));
  }

  async write(name: string, bytes: Uint8Array): Promise<void> {
    await this.checked(() => this.upload(this.buffers.get(name)!, bytes));
    await this.unlessLost(this.gpu.queue.onSubmittedWorkDone());
  }

  launch(call: KernelCall): void {
    const pipeline = this.latest!.shader.pipelines.get(call.kernel)!;
    if (typeof pipeline !== 'string') return void this.queued.push({ call, pipeline });
    throw failure(
      'launch-error',
      'pipeline',
      `${this.info.name} cannot run ${call.kernel}: ${pipeline}`,
    );
  }

  async finish(): Promise<number[]> {
    const { gpu } = this;
    const { length } = this.queued;
    const startedAt = performance.now();
    if (!this.hasTimers) {
      await this.checked(() => gpu.queue.submit([this.encodeQueued().finish()]));
      await this.unlessLost(gpu.queue.onSubmittedWorkDone());
      return Array<number>(length).fill((performance.now() - startedAt) / length);
    }
    const stamps = new BigUint64Array(2 * length);
    const querySet = gpu.createQuerySet({ type: 'timestamp', count: stamps.length });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    const resolved = gpu.createBuffer({ size: stamps.byteLength, usage });
    try {
      await this.checked(() => {
        const encoder = this.encodeQueued(querySet);
        encoder.resolveQuerySet(querySet, 0, stamps.length, resolved, 0);
        gpu.queue.submit([encoder.finish()]);
      });
      await this.download(resolved, new Uint8Array(stamps.buffer));
    } finally {
      querySet.destroy();
      resolved.destroy();
    }
    return Array.from({ length }, (_, at) =>
      Math.max(0, Number(stamps[2 * at + 1]! - stamps[2 * at]!) / 1e6),
    );
  }

  read(name: string, into: Uint8Array): Promise<void> {
    return this.download(this.buffers.get(name)!, into);
  }

  release(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
    this.queued = [];
  }

  private encodeQueued(querySet?: GPUQuerySet): GPUCommandEncoder {
    const encoder = this.gpu.createCommandEncoder();
    this.queued.splice(0).forEach(({ call, pipeline }, index) => {
      const indices = { beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 };
      const pass = encoder.beginComputePass(
        querySet && { timestampWrites: { querySet, ...indices } },
      );
      pass.setPipeline(pipeline.compute);
      pipeline.layouts.forEach((layout, group) => {
        const entries = pipeline.bindings.flatMap(({ binding, group: own }, at) =>
          own === group ? [{ binding, resource: { buffer: this.bufferFor(call.args[at]!) } }] : [],
        );
        pass.setBindGroup(group, this.gpu.createBindGroup({ layout, entries }));
      });
      pass.dispatchWorkgroups(...groupsOf(call));
      pass.end();
    });
    return encoder;
  }

  private bufferFor(argument: Argument): GPUBuffer {
    if (argument.kind === 'buffer') return this.buffers.get(argument.buffer)!;
    if (argument.kind !== 'value') throw new Error(`WGSL has no ${argument.kind} arguments`);
    const { bytes } = argument;
    if (!this.buffers.has(bytes)) {
      this.buffers.set(bytes, this.createBuffer('an argument', bytes.length));
      this.upload(this.buffers.get(bytes)!, bytes);
    }
    return this.buffers.get(bytes)!;
  }

  private createBuffer(label: string, bytes: number): GPUBuffer {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.gpu.createBuffer({
      label,
      size: padded(bytes),
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
  }

  private upload(buffer: GPUBuffer, bytes: Uint8Array): void {
    const whole = bytes.length === buffer.size ? bytes : new Uint8Array(buffer.size);
    if (whole !== bytes) whole.set(bytes);
    this.gpu.queue.writeBuffer(buffer, 0, whole as Uint8Array<ArrayBuffer>);
  }

  private async download(buffer: GPUBuffer, into: Uint8Array): Promise<void> {
    const { gpu } = this;
    const staging = await this.checked(() => {
      const copy = gpu.createBuffer({
        size: buffer.size,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      });
      const encoder = gpu.createCommandEncoder();
      encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
      gpu.queue.submit([encoder.finish()]);
      return copy;
    });
    try {
      await this.unlessLost(staging.mapAsync(GPUMapMode.READ));
      into.set(new Uint8Array(staging.getMappedRange(), 0, into.length));
    } finally {
      staging.destroy();
    }
  }

  /** WebGPU reports errors later and elsewhere; this waits for those of one action. */
  private async checked<T>(action: () => T): Promise<T> {
    const { gpu } = this;
    gpu.pushErrorScope('validation');
    gpu.pushErrorScope('out-of-memory');
    const result = action();
    const [noMemory, invalid] = await this.unlessLost(
      Promise.all([gpu.popErrorScope(), gpu.popErrorScope()]),
    );
    if (noMemory)
      throw failure('limit', 'out-of-memory', 'Your GPU has no memory left for these buffers.');
    if (invalid)
      throw failure(
        'launch-error',
        'webgpu',
        `WebGPU refused the launch: ${firstParagraph(invalid)}`,
      );
    return result;
  }

  /** On a lost device some calls fail and others seem to succeed, and the loss may be told just after. */
  private async unlessLost<T>(work: Promise<T>): Promise<T> {
    await Promise.race([work, this.gpu.lost]).catch(async (error: unknown) => {
      if (!(error instanceof DOMException)) return;
      await Promise.race([this.gpu.lost, new Promise((resolve) => setTimeout(resolve, 500))]);
    });
    if (!this.loss) return work;
    const message = `The browser lost its GPU (${this.loss.message.trim() || this.loss.reason}). A kernel that runs for seconds can cause that. Run again to get it back.`;
    throw failure('fault', 'device-lost', message);
  }
}

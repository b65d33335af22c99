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
import { ImageCopies } from '../../core/image-copies.ts';
import { webGpuFormat, webGpuSampler } from '../../core/image.ts';
import type { Pipeline } from './pipeline.ts';
import { buildShader, firstParagraph, type Shader } from './shader.ts';
import { Textures } from './textures.ts';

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
  private readonly textures: ImageCopies<GPUTexture>;
  /** Commands that have yet to be submitted. */
  private pending: GPUCommandEncoder | undefined;

  constructor(
    private readonly gpu: GPUDevice,
    readonly info: DeviceInfo,
  ) {
    this.hasTimers = gpu.features.has('timestamp-query');
    this.textures = new ImageCopies(
      new Textures(
        gpu,
        (name) => this.buffers.get(name)!,
        () => this.encoder,
        () => this.storageFormats(),
      ),
    );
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
    this.textures.beforeOverwrite(name);
    await this.checked(() => this.upload(this.buffers.get(name)!, bytes));
    await this.unlessLost(this.gpu.queue.onSubmittedWorkDone());
  }

  launch(call: KernelCall): void {
    const pipeline = this.latest!.shader.pipelines.get(call.kernel)!;
    if (typeof pipeline === 'string') {
      const message = `${this.info.name} cannot run ${call.kernel}: ${pipeline}`;
      throw failure('launch-error', 'pipeline', message);
    }
    pipeline.checkFormats(call.args);
    this.queued.push({ call, pipeline });
  }

  async finish(): Promise<number[]> {
    const { gpu } = this;
    const { length } = this.queued;
    const startedAt = performance.now();
    if (!this.hasTimers) {
      await this.checked(() => {
        this.encodeQueued();
        this.submit();
      });
      await this.unlessLost(gpu.queue.onSubmittedWorkDone());
      return Array<number>(length).fill((performance.now() - startedAt) / length);
    }
    const stamps = new BigUint64Array(2 * length);
    const querySet = gpu.createQuerySet({ type: 'timestamp', count: stamps.length });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    const resolved = gpu.createBuffer({ size: stamps.byteLength, usage });
    try {
      await this.checked(() => {
        this.encodeQueued(querySet);
        this.encoder.resolveQuerySet(querySet, 0, stamps.length, resolved, 0);
        this.submit();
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
    this.textures.beforeRead(name);
    return this.download(this.buffers.get(name)!, into);
  }

  release(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
    this.textures.release();
    this.queued = [];
    this.pending = undefined;
  }

  private get encoder(): GPUCommandEncoder {
    return (this.pending ??= this.gpu.createCommandEncoder());
  }

  private submit(): void {
    const { encoder } = this;
    this.pending = undefined;
    this.gpu.queue.submit([encoder.finish()]);
  }

  private encodeQueued(querySet?: GPUQuerySet): void {
    this.queued.splice(0).forEach(({ call, pipeline }, index) => {
      // Before the pass, since a texture may first have to be copied.
      const resources = call.args.map((argument) => this.resourceFor(argument));
      const { compute, layouts } = pipeline.variantFor(call.args);
      const indices = { beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 };
      const pass = this.encoder.beginComputePass(
        querySet && { timestampWrites: { querySet, ...indices } },
      );
      pass.setPipeline(compute);
      layouts.forEach((layout, group) => {
        const entries = pipeline.entryPoint.bindings.flatMap(({ binding, group: own }, at) =>
          own === group ? [{ binding, resource: resources[at]! }] : [],
        );
        pass.setBindGroup(group, this.gpu.createBindGroup({ layout, entries }));
      });
      pass.dispatchWorkgroups(...groupsOf(call));
      pass.end();
    });
  }

  private resourceFor(argument: Argument): GPUBindingResource {
    switch (argument.kind) {
      case 'buffer':
        this.textures.beforeUse(argument.buffer);
        return { buffer: this.buffers.get(argument.buffer)! };
      case 'value':
        return { buffer: this.bufferHolding(argument.bytes) };
      case 'image':
        return this.textures.use(argument).createView();
      case 'sampler':
        return this.gpu.createSampler(webGpuSampler(argument));
      default:
        throw new Error(`WGSL has no ${argument.kind} arguments`);
    }
  }

  private bufferHolding(bytes: Uint8Array): GPUBuffer {
    if (!this.buffers.has(bytes)) {
      this.buffers.set(bytes, this.createBuffer('an argument', bytes.length));
      this.upload(this.buffers.get(bytes)!, bytes);
    }
    return this.buffers.get(bytes)!;
  }

  private storageFormats(): string[] {
    return this.latest!.shader.kernels.flatMap(({ parameters }) =>
      parameters.flatMap(({ type }) =>
        type.kind === 'image' && type.format ? [webGpuFormat(type.format)] : [],
      ),
    );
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
      this.encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
      this.submit();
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

import type { Argument, Build, Device, DeviceInfo, KernelCall } from '../../../core/device.ts';
import { failure } from '../../../core/diagnostics.ts';
import { ImageCopies } from '../../../core/image-copies.ts';
import { openClFormat, openClSampler, type Image, type Sampler } from '../../../core/image.ts';
import { messageOf } from '../../../core/wording.ts';
import { describeOverrun } from '../faults.ts';
import { CHANNEL, type Driver } from '../messages.ts';
import { Mute, statusOf, type Handle, type Native, type OpenClArgument } from '../native.ts';
import { ProgramBuilder, type OpenClProgram } from './program.ts';
import { TrimmedHeader } from './trimmed-header.ts';

// CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_INVALID_BUFFER_SIZE
const OUT_OF_MEMORY = [-4, -6, -61];
// CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
const NO_SUCH_FORMAT = [-10, -39];

export class OpenClDevice implements Device {
  private readonly context: Handle<'cl_context'>;
  private readonly builder: ProgramBuilder;
  private readonly output: Mute;
  private readonly buffers = new Map<string, { handle: Handle<'cl_mem'>; bytes: number }>();
  private readonly images = new ImageCopies<Handle<'image'>>({
    create: (image) => this.createImage(image),
    copyToImage: ({ buffer }, image) =>
      this.native.opencl.copyToImage(this.handleOf(buffer), image),
    copyToBuffer: ({ buffer }, image) =>
      this.native.opencl.copyToBuffer(image, this.handleOf(buffer)),
    destroy: (image) => this.native.release(image),
  });
  /** There are only sixteen kinds, so they last as long as the device. */
  private readonly samplers = new Map<string, Handle<'cl_sampler'>>();
  private program: OpenClProgram | undefined;

  constructor(
    private readonly native: Native,
    { library, builtinsHeader }: Driver,
    index: number,
    readonly info: DeviceInfo,
  ) {
    this.context = native.opencl.open(library, index);
    const header = builtinsHeader ? new TrimmedHeader(builtinsHeader) : undefined;
    this.builder = new ProgramBuilder(native, this.context, info, header);
    this.output = new Mute(native, CHANNEL.stdout);
  }

  async load(build: Build): Promise<OpenClProgram> {
    return (this.program = this.builder.build(build));
  }

  async allocate(name: string, bytes: number): Promise<void> {
    const handle = this.withMemory(name, () =>
      this.native.opencl.allocate(this.context, name, bytes),
    );
    this.buffers.set(name, { handle, bytes });
  }

  async write(name: string, bytes: Uint8Array): Promise<void> {
    this.images.beforeOverwrite(name);
    // Most drivers find the memory only when it is first used.
    this.withMemory(name, () => this.native.opencl.write(this.handleOf(name), bytes));
  }

  launch({ kernel, args, axes, offset, global, threads }: KernelCall): void {
    const { handle, order } = this.program!;
    const values = args.map((argument) => this.valueOf(argument));
    try {
      this.native.opencl.launch(
        handle,
        order.indexOf(kernel),
        values,
        axes,
        offset,
        global,
        threads,
      );
    } catch (error) {
      const message = `${this.info.name} refused to launch ${kernel}: ${messageOf(error)}.`;
      throw failure('launch-error', 'driver', message);
    }
  }

  async finish(): Promise<number[]> {
    let times: number[];
    try {
      times = this.native.opencl.finish(this.context);
    } catch (error) {
      // PoCL reports a kernel that trapped as status -1, whose name is about something else.
      const detail = statusOf(error) === -1 ? '' : ` (${messageOf(error)})`;
      const message = `The kernel crashed on ${this.info.name}${detail}. The usual causes are a null pointer and an index outside a buffer.`;
      throw failure('fault', 'device-fault', message);
    } finally {
      this.native.process.flushOutput();
    }
    for (const [name, { handle, bytes }] of this.buffers) {
      const offset = this.native.opencl.strayWrite(handle);
      if (offset !== null) throw describeOverrun('wrote', name, offset, bytes);
    }
    return times;
  }

  async read(name: string, into: Uint8Array): Promise<void> {
    this.images.beforeRead(name);
    this.native.opencl.read(this.handleOf(name), into);
  }

  mute(muted: boolean): void {
    this.output.set(muted);
  }

  release(): void {
    this.images.release();
    for (const { handle } of this.buffers.values()) this.native.release(handle);
    this.buffers.clear();
    try {
      this.native.opencl.finish(this.context);
    } catch {
      // This only forgets the launches of a run that has failed already.
    }
  }

  private handleOf(name: string): Handle<'cl_mem'> {
    return this.buffers.get(name)!.handle;
  }

  private valueOf(argument: Argument): OpenClArgument {
    switch (argument.kind) {
      case 'buffer':
        this.images.beforeUse(argument.buffer);
        return this.handleOf(argument.buffer);
      case 'image':
        return this.withMemory(argument.buffer, () => this.images.use(argument));
      case 'sampler':
        return this.samplerFor(argument);
      case 'null':
        return null;
      default:
        return argument.bytes;
    }
  }

  private createImage(image: Image): Handle<'image'> {
    const { order, type } = openClFormat(image);
    try {
      return this.native.opencl.createImage(this.context, order, type, image.width, image.height);
    } catch (error) {
      if (!NO_SUCH_FORMAT.includes(statusOf(error) ?? 0)) throw error;
      const message = `${this.info.name} has no images of CL_${order} and CL_${type}, as ${image.buffer} would be. Every device has four channels of u8 or f32.`;
      throw failure('unsupported', 'image-format', message, {
        field: `buffers.${image.buffer}.shape`,
      });
    }
  }

  private samplerFor(sampler: Sampler): Handle<'cl_sampler'> {
    const { address, filter } = openClSampler(sampler);
    const key = [sampler.normalized, address, filter].join();
    const handle =
      this.samplers.get(key) ??
      this.native.opencl.createSampler(this.context, sampler.normalized, address, filter);
    this.samplers.set(key, handle);
    return handle;
  }

  private withMemory<T>(buffer: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (!OUT_OF_MEMORY.includes(statusOf(error) ?? 0)) throw error;
      const message = `${this.info.name} has no memory left for ${buffer} (${messageOf(error)}).`;
      throw failure('limit', 'out-of-memory', message, { field: `buffers.${buffer}.shape` });
    }
  }
}

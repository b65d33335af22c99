import type { Argument } from '../../core/device.ts';
import { failure } from '../../core/diagnostics.ts';
import { webGpuFormat } from '../../core/image.ts';
import { sizeOf } from '../../core/scalar.ts';
import type { EntryPoint } from '../../core/wgsl/reflect.ts';

type Layout = Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;

export interface Variant {
  compute: GPUComputePipeline;
  layouts: GPUBindGroupLayout[];
}

const SAMPLE_TYPES = { int: 'sint', uint: 'uint' } as const;
const STORAGE_ACCESS = {
  read: 'read-only',
  write: 'write-only',
  'read-write': 'read-write',
} as const;

/** One kernel. WebGPU wants to know ahead what will be filtered, so a linear sampler gets a variant. */
export class Pipeline {
  private readonly variants = new Map<string, Variant>();

  constructor(
    private readonly gpu: GPUDevice,
    readonly entryPoint: EntryPoint,
    private readonly stage: GPUProgrammableStage,
  ) {}

  /** Compiles the variant that filters nothing. Rejects with WebGPU's reason. */
  async compile(): Promise<void> {
    const { gpu } = this;
    const entries = this.entriesFor([]);
    gpu.pushErrorScope('validation');
    const { layouts, layout } = this.layOut(entries);
    const invalid = await gpu.popErrorScope();
    if (invalid) throw new Error(invalid.message);
    const compute = await gpu.createComputePipelineAsync({ layout, compute: this.stage });
    this.variants.set(JSON.stringify(entries), { compute, layouts });
  }

  /** Throws where the call needs a feature that this GPU lacks. */
  checkFormats(args: readonly Argument[]): void {
    const { parameters } = this.entryPoint.signature;
    const images = args.filter((arg) => arg.kind === 'image');
    const lacks = (what: string): Error =>
      failure('unsupported', 'image-format', `This browser's GPU cannot ${what}.`);
    const wide = images.find(({ scalar, normalized }) => normalized && sizeOf(scalar) === 2);
    if (wide && !this.gpu.features.has('texture-formats-tier1')) {
      throw lacks(`read ${wide.buffer}, which holds ${wide.scalar}, as floats. Use u8, f16 or f32`);
    }
    const sampled = args.filter((_, at) => {
      const { type } = parameters[at]!;
      return type.kind === 'image' && type.texel === 'float' && !type.format;
    });
    if (filters(args) && sampled.length > 0 && !sampled.some((image) => this.canFilter(image))) {
      throw lacks('filter textures of this type. Use u8 or f16, or a nearest sampler');
    }
  }

  variantFor(args: readonly Argument[]): Variant {
    const entries = this.entriesFor(args);
    const key = JSON.stringify(entries);
    if (!this.variants.has(key)) {
      const { layouts, layout } = this.layOut(entries);
      const compute = this.gpu.createComputePipeline({ layout, compute: this.stage });
      this.variants.set(key, { compute, layouts });
    }
    return this.variants.get(key)!;
  }

  private entriesFor(args: readonly Argument[]): Layout[] {
    const { signature, bindings } = this.entryPoint;
    return signature.parameters.map(({ type }, at): Layout => {
      const given = args[at];
      if (type.kind === 'sampler') {
        return { sampler: { type: given && filters([given]) ? 'filtering' : 'non-filtering' } };
      }
      if (type.kind !== 'image') return { buffer: { type: bindings[at]!.type } };
      if (type.format) {
        const format = webGpuFormat(type.format) as GPUTextureFormat;
        return { storageTexture: { access: STORAGE_ACCESS[type.access], format } };
      }
      if (type.texel === 'int' || type.texel === 'uint') {
        return { texture: { sampleType: SAMPLE_TYPES[type.texel] } };
      }
      const isFiltered = filters(args) && this.canFilter(given);
      return { texture: { sampleType: isFiltered ? 'float' : 'unfilterable-float' } };
    });
  }

  private canFilter(image: Argument | undefined): boolean {
    if (image?.kind !== 'image') return false;
    if (image.scalar === 'f32') return this.gpu.features.has('float32-filterable');
    return ['u8', 'i8', 'f16'].includes(image.scalar);
  }

  private layOut(entries: Layout[]): { layouts: GPUBindGroupLayout[]; layout: GPUPipelineLayout } {
    const { gpu } = this;
    const { bindings } = this.entryPoint;
    const last = Math.max(-1, ...bindings.map(({ group }) => group));
    const visibility = GPUShaderStage.COMPUTE;
    const layouts = Array.from(
      { length: Math.min(last, gpu.limits.maxBindGroups) + 1 },
      (_, index) =>
        gpu.createBindGroupLayout({
          entries: bindings.flatMap(({ group, binding }, at) =>
            group === index ? [{ binding, visibility, ...entries[at] }] : [],
          ),
        }),
    );
    return { layouts, layout: gpu.createPipelineLayout({ bindGroupLayouts: layouts }) };
  }
}

function filters(args: readonly Argument[]): boolean {
  return args.some((arg) => arg.kind === 'sampler' && arg.filter === 'linear');
}

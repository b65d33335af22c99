import { isFloat, sizeOf } from '../scalar.ts';
import type { Kernel, Parameter, PointerType, ValueType } from '../signature.ts';
import type { SourceFile } from '../source/files.ts';
import { codeOnly } from '../source/scan.ts';
import { inferImage } from './images.ts';
import { findMatrixProduct, type MatrixProduct } from './matrix-product.ts';
import type {
  ArgumentFields,
  ArgumentValue,
  BufferSpec,
  FieldSpec,
  KernelStep,
  Launch,
} from './schema.ts';
import { structToInfer, type StructLayout } from './structs.ts';

/** A first launch for a bare kernel: small, in bounds for the usual idioms, and easy to edit. */

const SIZE_NAME =
  /^(?:[nmkwh]|n[xyz]|n_?[a-z]*s|ld[a-z]|dims?|.*(?:size|count|len|length|width|height|rows|cols|columns|elements|pitch)|num.*)$/i;
const WIDTH_NAME = /^(?:w|nx|.*(?:width|cols|columns))$/i;
const HEIGHT_NAME = /^(?:h|ny|.*(?:height|rows))$/i;
const OUTPUT_NAME =
  /^(?:[dg]_)?(?:out|odata|dst|dest|res|sum|total|hist|bins|counts?$|c$|to$)|out(?:put)?$/i;
const AXIS_USE = [1, 2].map(
  (axis) =>
    new RegExp(
      `\\b(?:threadIdx|blockIdx|\\w*id)\\.(?:${axis === 1 ? 'y|xy' : 'z|xyz'})\\b|` +
        `\\bget_(?:global|local|group)_id\\s*\\(\\s*${axis}`,
    ),
);
const SIDE_FOR_AXES = [1024, 64, 16];
const BLOCK_FOR_AXES = [[256], [16, 16], [4, 4, 4]];

/** The body of the kernel, or all the code where its body cannot be found. */
export function kernelCode(kernel: Pick<Kernel, 'name'>, files: readonly SourceFile[]): string {
  const code = files.map((file) => codeOnly(file.text)).join('\n');
  const name = /\b(\w+)\s*(?:<.*)?$/.exec(kernel.name)?.[1] ?? '';
  const mentions = code.matchAll(new RegExp(`\\b${name}\\s*\\([^;{]*\\{?`, 'g'));
  const head = [...mentions].find(([text]) => text.endsWith('{'));
  if (!head) return code;
  const start = head.index + head[0].length;
  let end = start;
  for (let depth = 1; depth > 0 && end < code.length; end++) {
    if (code[end] === '{') depth++;
    else if (code[end] === '}') depth--;
  }
  return code.slice(start, end);
}

export function inferLaunch(kernel: Kernel, files: readonly SourceFile[]): Launch {
  return new Inference(kernel, kernelCode(kernel, files)).launch();
}

function isSize(name: string, type: ValueType): boolean {
  return type.kind === 'scalar' && !isFloat(type.scalar) && type.size > 1 && SIZE_NAME.test(name);
}

function productOf({ parameters }: Kernel, code: string): MatrixProduct | undefined {
  const buffers = parameters.filter(
    ({ type }) => type.kind === 'pointer' && type.space !== 'local',
  );
  const sizes = parameters.filter(({ name, type }) => isSize(name, type));
  const namesOf = (some: Parameter[]): string[] => some.map(({ name }) => name);
  return findMatrixProduct(code, namesOf(buffers), namesOf(sizes));
}

class Inference {
  private readonly constants: Record<string, number> = {};
  private readonly buffers: Record<string, BufferSpec> = {};
  private readonly threads: number[];
  private readonly side: number;
  /** The constant that gives the grid's extent on each axis, x first. */
  private readonly extents: string[];
  /** Slowest axis first. Several sizes on a 1D grid usually mean a row for each thread. */
  private readonly shape: string[];
  private readonly product: MatrixProduct | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly code: string,
  ) {
    const fixed = kernel.threads;
    const usedAxes = AXIS_USE.findLastIndex((use) => use.test(code)) + 2;
    const axes = Math.max(usedAxes, (fixed?.findLastIndex((size) => size > 1) ?? 0) + 1);
    const slots = kernel.parameters.flatMap(({ name, type }): Parameter[] =>
      type.kind === 'struct' ? type.fields : [{ name, type }],
    );
    const sizes = slots.filter(({ name, type }) => isSize(name, type)).map(({ name }) => name);
    const rank = axes === 1 && sizes.length > 1 ? 2 : axes;
    const hasBuffers = slots.some(({ type }) => type.kind === 'pointer' || type.kind === 'image');
    this.side = hasBuffers ? SIDE_FOR_AXES[rank - 1]! : 8;

    const usual = BLOCK_FOR_AXES[axes - 1]!.map((size) => Math.min(size, this.side));
    const fits = usual.reduce((a, b) => a * b) <= (kernel.maxThreads ?? Infinity);
    this.threads = fixed?.slice(0, axes) ?? (fits ? usual : [kernel.maxThreads!]);

    const spare = ['n', 'size', 'extent'].find((name) => slots.every((s) => s.name !== name));
    const first = sizes[0] ?? spare ?? 'elements';
    const width = sizes.find((name) => WIDTH_NAME.test(name)) ?? first;
    const height = sizes.find((name) => HEIGHT_NAME.test(name)) ?? first;
    this.extents = axes === 1 ? [first] : [width, height, first].slice(0, axes);
    this.shape = rank > axes ? sizes.slice(0, 2) : this.extents.toReversed();
    for (const name of this.shape) this.constants[name] = this.side;
    this.product = axes === 2 ? productOf(kernel, code) : undefined;
  }

  launch(): Launch {
    const { kernel, threads } = this;
    const step: KernelStep = {
      kernel: kernel.name,
      groups: (this.product?.extents ?? this.extents).map(
        (extent, axis) => `cdiv(${extent}, ${threads[axis] ?? 1})`,
      ),
    };
    if (!kernel.threads) step.threads = threads;
    if (kernel.usesDynamicShared) step.sharedBytes = `${this.blockSize} * 8`;
    const args: ArgumentFields = {};
    for (const parameter of kernel.parameters) {
      const value = this.argumentFor(parameter);
      if (value !== undefined) args[parameter.name] = value;
    }
    if (Object.keys(args).length > 0) step.args = args;
    return { constants: this.constants, buffers: this.buffers, steps: [step] };
  }

  private get blockSize(): number {
    return this.threads.reduce((a, b) => a * b);
  }

  /** Undefined where the parameter finds a buffer or a constant of its own name. */
  private argumentFor({ name, type }: Parameter): ArgumentValue | undefined {
    if (type.kind === 'scalar') {
      this.constants[name] ??= this.scalarFor(name, type);
      return undefined;
    }
    if (type.kind === 'pointer' && type.space === 'local') {
      return { localBytes: `${this.blockSize} * ${type.targetSize}` };
    }
    if (type.kind === 'image') {
      this.buffers[name] = inferImage(type, this.shape.slice(-2));
      return undefined;
    }
    const value = this.valueFor(name, type);
    return type.kind === 'pointer' || type.kind === 'opaque' ? undefined : value;
  }

  private valueFor(name: string, type: ValueType): ArgumentValue {
    switch (type.kind) {
      case 'scalar':
        return Object.hasOwn(this.constants, name) ? name : this.scalarFor(name, type);
      case 'array': {
        const part = SIZE_NAME.test(name) ? 'length' : '';
        return Array.from({ length: type.count }, () => this.valueFor(part, type.element));
      }
      case 'struct':
        return Object.fromEntries(
          type.fields.map((field) => [field.name, this.valueFor(field.name, field.type)]),
        );
      case 'pointer':
        this.buffers[name || 'data'] ??= this.bufferFor(name, type);
        return name || 'data';
      case 'sampler':
        return { filter: 'nearest', address: 'edge' };
      default:
        return null;
    }
  }

  private scalarFor(name: string, type: Extract<ValueType, { kind: 'scalar' }>): number {
    if (isSize(name, type)) return this.side;
    if (isFloat(type.scalar)) return 2;
    return /offset|start|begin|first/i.test(name) ? 0 : 1;
  }

  private bufferFor(name: string, pointer: PointerType): BufferSpec {
    const struct = structToInfer(pointer);
    if (struct) return this.structsFor(name, pointer, struct);
    const type = pointer.scalar ?? (pointer.targetSize % 4 === 0 ? 'u32' : 'u8');
    const parts = Math.max(1, Math.round(pointer.targetSize / sizeOf(type)));
    const shape = pointer.fixedBytes
      ? [Math.ceil(pointer.fixedBytes / sizeOf(type))]
      : [...(this.product?.shapes.get(name) ?? this.shape), ...(parts > 1 ? [parts] : [])];
    if (pointer.scalar === null || this.isOutput(name, pointer)) return { type, shape };
    // Integers are often indices, so they stay inside the other buffers.
    return { type, shape, fill: isFloat(type) ? 'i % 1000' : `i % ${Math.min(this.side, 100)}` };
  }

  private structsFor(name: string, pointer: PointerType, layout: StructLayout): BufferSpec {
    const shape = pointer.fixedBytes
      ? [Math.ceil(pointer.fixedBytes / layout.size)]
      : [...this.shape];
    if (this.isOutput(name, pointer)) return { type: 'struct', shape };
    const fields = layout.fields.map(({ path, type, isBoolean }): [string, FieldSpec] => [
      path,
      { fill: isFloat(type) ? 'rand()' : `i % ${isBoolean ? 2 : Math.min(this.side, 100)}` },
    ]);
    return { type: 'struct', shape, fields: Object.fromEntries(fields) };
  }

  private isOutput(name: string, pointer: PointerType): boolean {
    if (pointer.readOnly) return false;
    if (OUTPUT_NAME.test(name)) return true;
    const uses = this.code.split(new RegExp(`\\b${name.replace(/\W/g, '')}\\b`)).slice(1);
    const isStore = (after: string): boolean =>
      /^\s*\[[^;=]{0,200}\](?:\.\w+)*\s*=(?!=)/.test(after);
    return uses.length > 0 && uses.every(isStore);
  }
}

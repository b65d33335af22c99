import { launchError } from '../diagnostics.ts';
import { elementCount, sizeOf, type ScalarType } from '../scalar.ts';
import { findKernel, type Kernel, type PointerType, type ValueType } from '../signature.ts';
import { isRecord, own } from '../validation.ts';
import { isLoop, kernelSteps, type ArgumentValue, type Launch, type Step } from './schema.ts';

/** The layout of a buffer of structs, which is that of the parameter it is passed to. */

export interface StructField {
  /** As the source reaches it: `mass`, `pos.x`. */
  path: string;
  type: ScalarType;
  isBoolean: boolean;
  offset: number;
  /** Those of the arrays that it is in, outermost first. */
  axes: { count: number; stride: number }[];
}

export interface StructLayout {
  name: string;
  size: number;
  fields: StructField[];
  /** Pointers, unions and their kin, which stay zero and are not shown. */
  unreachable: string[];
}

export const COMPONENTS = ['x', 'y', 'z', 'w'];

/** A vector has the components that CUDA gives it, so one launch serves all three languages. */
function isVector(type: ValueType): boolean {
  const isShort = type.kind === 'array' && type.element.kind === 'scalar' && type.count <= 4;
  return isShort && !/^array|\[/.test(type.name);
}

export function layoutOf(struct: ValueType): StructLayout {
  const name = struct.name.replace(/\b(?:const|volatile) /g, '');
  const layout: StructLayout = { name, size: struct.size, fields: [], unreachable: [] };
  const add = (type: ValueType, path: string, offset: number, axes: StructField['axes']): void => {
    if (type.kind === 'scalar') {
      layout.fields.push({ path, type: type.scalar, isBoolean: !!type.boolean, offset, axes });
    } else if (type.kind === 'struct') {
      for (const field of type.fields)
        add(field.type, path ? `${path}.${field.name}` : field.name, offset + field.offset, axes);
    } else if (type.kind !== 'array' || type.count === 0) {
      layout.unreachable.push(path);
    } else if (isVector(type)) {
      for (const [index, component] of COMPONENTS.slice(0, type.count).entries())
        add(type.element, `${path}.${component}`, offset + index * type.stride, axes);
    } else {
      // A matrix's columns are vectors, but are reached by number.
      const element = type.name.startsWith('mat') ? { ...type.element, name: '[]' } : type.element;
      add(element, path, offset, [...axes, { count: type.count, stride: type.stride }]);
    }
  };
  add(struct, '', 0, []);
  return layout;
}

/** Such a struct is the whole buffer, and not one of its elements. */
export function isOpenEnded(type: ValueType): boolean {
  const last = type.kind === 'struct' ? type.fields.at(-1) : undefined;
  return last ? isOpenEnded(last.type) : type.kind === 'array' && type.count === 0;
}

const CUDA_VECTOR =
  /^(?:u?(?:char|short|int|long|longlong)|float|double|_*half|(?:__)?nv_bfloat16)\d(?:_\w+)?$/;

/** Undefined where plain numbers describe the target as well: a `float4`, or a struct of one field. */
export function structToInfer({ struct }: PointerType): StructLayout | undefined {
  if (!struct || isOpenEnded(struct)) return undefined;
  const layout = layoutOf(struct);
  return layout.fields.length > 1 && !CUDA_VECTOR.test(layout.name) ? layout : undefined;
}

/** The structs that the steps' parameters take each buffer as. */
export function structsTaking(
  launch: Launch,
  kernels: readonly Kernel[],
): Map<string, ValueType[]> {
  const found = new Map<string, ValueType[]>();
  const note = (buffer: string, structs: ValueType[] = []): void =>
    void found.set(buffer, [...new Set([...(found.get(buffer) ?? []), ...structs])]);
  const follow = (name: string, type: ValueType, given: ArgumentValue | undefined): void => {
    const buffer = given ?? name;
    if (type.kind === 'pointer' && type.struct && typeof buffer === 'string')
      note(buffer, [type.struct]);
    if (type.kind !== 'struct') return;
    type.fields.forEach((field, index) => {
      const inner = isRecord(given) ? own(given, field.name) : undefined;
      follow(field.name, field.type, Array.isArray(given) ? given[index] : inner);
    });
  };
  for (const step of kernelSteps(launch.steps)) {
    for (const { name, type, acceptsBuffer } of findKernel(kernels, step.kernel)?.parameters ??
      []) {
      const given = own(step.args, name);
      const buffer = given ?? name;
      if (acceptsBuffer && type.kind === 'struct' && typeof buffer === 'string')
        note(buffer, [type]);
      follow(name, type, given);
    }
  }
  for (const [one, other] of swapsIn(launch.steps)) {
    note(one, found.get(other));
    note(other, found.get(one));
  }
  return found;
}

function swapsIn(steps: readonly Step[]): [string, string][] {
  return steps.filter(isLoop).flatMap((loop) => [...(loop.swap ?? []), ...swapsIn(loop.steps)]);
}

/** The one layout among `structs`, which are those that take `buffer`. */
export function chooseLayout(buffer: string, structs: readonly ValueType[] = []): StructLayout {
  const field = `buffers.${buffer}.type`;
  const [layout, ...others] = structs.map(layoutOf);
  if (!layout || layout.fields.length === 0) {
    const message = `no step passes ${buffer} to a pointer to a struct with fields that are known, so it has no layout. Check the step's kernel and args, or give a type such as f32.`;
    throw launchError(field, message, 'struct-layout');
  }
  if (structs.some(isOpenEnded)) {
    const message = `${layout.name} ends in an array of no fixed length, so a buffer cannot be a list of them. Bind that array by itself, or give a type such as u32.`;
    throw launchError(field, message, 'struct-layout');
  }
  const bytesOf = ({ size, fields }: StructLayout): string =>
    JSON.stringify([size, fields.map(({ type, offset, axes }) => [type, offset, axes])]);
  const other = others.find((each) => bytesOf(each) !== bytesOf(layout));
  if (!other) return layout;
  const message = `${buffer} is passed as both ${layout.name} and ${other.name}, whose layouts differ.`;
  throw launchError(field, message, 'struct-layout');
}

export function fieldShape(shape: readonly number[], { axes }: StructField): number[] {
  return [...shape, ...axes.map(({ count }) => count)];
}

/** Where a field's values are in one struct. */
export function offsetsOf({ offset, axes }: StructField): number[] {
  return axes.reduce(
    (outer, { count, stride }) =>
      outer.flatMap((start) => Array.from({ length: count }, (_, at) => start + at * stride)),
    [offset],
  );
}

/** Calls `move` with where each of a field's values is among the structs, and where in its own buffer. */
function eachValue(
  field: StructField,
  size: number,
  length: number,
  move: (spread: number, packed: number) => void,
): void {
  const offsets = offsetsOf(field);
  const width = sizeOf(field.type);
  for (let start = 0, packed = 0; start < length; start += size) {
    for (const offset of offsets)
      for (let byte = 0; byte < width; byte++) move(start + offset + byte, packed++);
  }
}

export function readField(structs: Uint8Array, size: number, field: StructField): Uint8Array {
  const count = elementCount(fieldShape([structs.length / size], field));
  const values = new Uint8Array(count * sizeOf(field.type));
  eachValue(field, size, structs.length, (spread, packed) => (values[packed] = structs[spread]!));
  return values;
}

export function writeField(
  structs: Uint8Array,
  size: number,
  field: StructField,
  values: Uint8Array,
): void {
  eachValue(field, size, structs.length, (spread, packed) => (structs[spread] = values[packed]!));
}

import type { Argument } from '../device.ts';
import { failure, launchError } from '../diagnostics.ts';
import { converterTo, isFloat, sizeOf, viewAs, type Scalar } from '../scalar.ts';
import type { Parameter, PointerType, ValueType } from '../signature.ts';
import { isRecord, own } from '../validation.ts';
import { didYouMean, formatBytes, listNames, plural } from '../wording.ts';
import type { Buffers } from './buffers.ts';
import type { StepContext } from './geometry.ts';
import { bindImage, bindSampler } from './images.ts';
import type { ArgumentFields, ArgumentValue, Quantity } from './schema.ts';
import { wholeNumber } from './scope.ts';
import { outOfRange } from './values.ts';

export interface ArgumentContext extends StepContext {
  buffers: Buffers;
  isConstant(name: string): boolean;
  exact(source: Quantity, field: string): Scalar;
}

type Packed = Extract<Argument, { kind: 'value' }>;
type Given = ArgumentValue | undefined;

/** One parameter, or one part of a struct or vector parameter. */
interface Slot<Type extends ValueType = ValueType> {
  name: string;
  field: string;
  type: Type;
}

const VECTOR_COMPONENTS = ['x', 'y', 'z', 'w'];

/** A step's arguments, checked against the kernel's parameters and laid out as it wants them. */
export function bindArguments(given: ArgumentFields, context: ArgumentContext): Argument[] {
  const { path, kernel } = context;
  const names = kernel.parameters.map((parameter) => parameter.name);
  refuseUnknown(given, names, `${path}.args`, `${kernel.name} has no parameter`);
  return kernel.parameters.map((parameter) =>
    bindParameter(parameter, own(given, parameter.name), context),
  );
}

function refuseUnknown(given: object, known: string[], path: string, lacks: string): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const offer = known.length > 0 ? ` It has ${listNames(known)}.` : '';
  const hint = didYouMean(unknown, known) || offer;
  throw launchError(`${path}.${unknown}`, `${lacks} ${unknown}.${hint}`, 'unknown-argument');
}

function bindParameter(parameter: Parameter, given: Given, context: ArgumentContext): Argument {
  const { name, type } = parameter;
  const field = `${context.path}.args.${name}`;
  if (type.kind === 'image') return bindImage(name, type, given, context);
  if (type.kind === 'sampler') return bindSampler(name, given, context);
  if (type.kind === 'pointer') {
    if (type.space === 'local') return bindLocal({ name, field, type }, given, context);
    const buffer = pickBuffer({ name, field, type }, given, context);
    return buffer === null ? { kind: 'null' } : { kind: 'buffer', buffer };
  }
  const buffer = given ?? name;
  if (parameter.acceptsBuffer && typeof buffer === 'string' && context.buffers.has(buffer)) {
    checkSize({ name, field, type }, type.size, buffer, context);
    return { kind: 'buffer', buffer };
  }
  const packed: Packed = { kind: 'value', bytes: new Uint8Array(type.size), pointers: [] };
  pack({ name, field, type }, given, packed, 0, context);
  return packed;
}

function wrongType({ name, field, type }: Slot, wants: string, given: Given): Error {
  const message = `${name} is ${type.name}, so it takes ${wants}, not ${JSON.stringify(given)}.`;
  return launchError(field, message, 'argument-type');
}

function missing({ name, field, type }: Slot, advice: string): Error {
  return launchError(field, `${name} (${type.name}) has no value. ${advice}`, 'missing-argument');
}

function bindLocal(slot: Slot, given: Given, context: ArgumentContext): Argument {
  const form = '{ "localBytes": N }';
  if (given === undefined) throw missing(slot, `Give its size as ${form}.`);
  const size = isRecord(given) && Object.keys(given).length === 1 ? given.localBytes : undefined;
  if (typeof size !== 'number' && typeof size !== 'string') throw wrongType(slot, form, given);
  const field = `${slot.field}.localBytes`;
  return { kind: 'local', bytes: wholeNumber(context.number(size, field), 1, field, context.warn) };
}

function pickBuffer(
  slot: Slot<PointerType>,
  given: Given,
  context: ArgumentContext,
): string | null {
  const { name, field, type } = slot;
  const { buffers } = context;
  if (given === null && context.language !== 'wgsl') return null;
  if (given !== undefined && typeof given !== 'string') {
    throw wrongType(slot, "a buffer's name", given);
  }
  const buffer = buffers.get(given ?? name);
  if (!buffer) {
    const hint = didYouMean(given ?? name, buffers.keys());
    if (given === undefined) {
      throw missing(slot, `Add a buffer called ${name}, or name another in args.${hint}`);
    }
    const message = `${name} is ${type.name}, and there is no buffer called "${given}".${hint}`;
    throw launchError(field, message, 'argument-type');
  }
  // Bytes are how raw memory is described, and signedness alone does not garble values.
  const { scalar } = type;
  if (scalar && sizeOf(scalar) > 1 && sizeOf(buffer.type) > 1) {
    if (sizeOf(scalar) !== sizeOf(buffer.type) || isFloat(scalar) !== isFloat(buffer.type)) {
      const message = `${name} is ${type.name}, but ${buffer.name} holds ${buffer.type}. The kernel reads its bytes as ${scalar}.`;
      context.warn(`buffers.${buffer.name}.type`, 'element-type', message);
    }
  }
  if (type.fixedBytes) checkSize(slot, type.fixedBytes, buffer.name, context);
  return buffer.name;
}

function checkSize(slot: Slot, bytes: number, buffer: string, context: ArgumentContext): void {
  const { byteLength } = context.buffers.get(buffer)!;
  if (byteLength >= bytes) return;
  const needs = `${slot.name} is ${slot.type.name} and needs ${formatBytes(bytes)}`;
  const message = `${needs}, but ${buffer} has ${formatBytes(byteLength)}.`;
  throw launchError(slot.field, message, 'argument-type');
}

function pack(slot: Slot, given: Given, into: Packed, at: number, context: ArgumentContext): void {
  const { name, field, type } = slot;
  switch (type.kind) {
    case 'scalar':
      into.bytes.set(scalarBytes({ name, field, type }, given, context), at);
      return;
    case 'pointer': {
      const buffer = pickBuffer({ name, field, type }, given, context);
      if (buffer !== null) into.pointers.push({ offset: at, buffer });
      return;
    }
    case 'array':
      listOf(slot, type.count, given).forEach((item, index) => {
        const part = { name: `${name}[${index}]`, field: `${field}[${index}]`, type: type.element };
        pack(part, item, into, at + index * type.stride, context);
      });
      return;
    case 'struct': {
      const names = type.fields.map((member) => member.name);
      const members = membersOf(slot, names, given);
      refuseUnknown(members, names, field, `${type.name} has no field`);
      for (const member of type.fields) {
        const part = { name: member.name, field: `${field}.${member.name}`, type: member.type };
        pack(part, own(members, member.name), into, at + member.offset, context);
      }
      return;
    }
    default: {
      const message = `${field}: a launch cannot pass ${name}, which is ${type.name}. It can pass buffers, numbers, vectors, structs, and 2D images and samplers in OpenCL and WGSL.`;
      throw failure('unsupported', 'parameter-type', message, { field });
    }
  }
}

function listOf(slot: Slot, count: number, given: Given): Given[] {
  const wants = `an array of ${plural(count, 'value')}`;
  if (given === undefined) throw missing(slot, `Give ${wants} in args.`);
  if (Array.isArray(given) && given.length === count) return given;
  if (isRecord(given) && Object.keys(given).length === count) {
    const components = VECTOR_COMPONENTS.slice(0, count).map((name) => own(given, name));
    if (components.length === count && !components.includes(undefined)) return components;
  }
  throw wrongType(slot, wants, given);
}

/** An omitted struct takes each field from the constant or buffer of that field's name. */
function membersOf(slot: Slot, names: string[], given: Given): ArgumentFields {
  if (given === undefined) return {};
  if (Array.isArray(given) && given.length === names.length) {
    return Object.fromEntries(names.map((name, index) => [name, given[index]!]));
  }
  if (!isRecord(given)) throw wrongType(slot, `an object with ${listNames(names)}`, given);
  return given;
}

function scalarBytes(
  slot: Slot<Extract<ValueType, { kind: 'scalar' }>>,
  given: Given,
  context: ArgumentContext,
): Uint8Array {
  const { name, field, type } = slot;
  const source = given === undefined ? name : typeof given === 'boolean' ? Number(given) : given;
  if (typeof source !== 'number' && typeof source !== 'string') {
    throw wrongType(slot, 'a number', given);
  }
  if (typeof source === 'string' && !context.isConstant(source)) {
    if (context.buffers.has(source)) {
      const message = `${name} is ${type.name}, so it takes a number, but ${source} is a buffer.`;
      throw launchError(field, message, 'argument-type');
    }
    if (given === undefined)
      throw missing(slot, `Add a constant called ${name}, or set it in args.`);
  }
  const value = context.exact(source, field);
  const stored = converterTo(type.scalar)(type.boolean ? Number(Number(value) !== 0) : value);
  if (stored === undefined) throw outOfRange(field, value, type.scalar);
  if (!isFloat(type.scalar) && !type.boolean && Number(stored) !== Number(value)) {
    context.warn(field, 'truncated', `${name} is ${type.name}, so ${value} was cut to ${stored}.`);
  }
  const bytes = new Uint8Array(sizeOf(type.scalar));
  viewAs(type.scalar, bytes)[0] = stored;
  return bytes;
}

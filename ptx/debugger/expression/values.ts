import { getFloat16 } from '@petamoriken/float16';
import type { Scalar, ScalarType } from '../../../core/scalar.ts';
import { scalarValueType } from '../../../core/signature.ts';
import type { CType, Member } from '../../debug/c-types.ts';
import { highWordOf, REGION, regionOf } from '../../machine/memory.ts';
import type { Activation } from '../threads.ts';

/** An expression, ready to be worked out for any thread. Pointers are generic addresses, as numbers. */
export interface Value {
  type: CType;
  /** An array gives its address. Throws `Unavailable`. */
  get: (thread: Activation) => Scalar;
  /** Set for what is in memory. */
  address?: (thread: Activation) => number;
  /** The members of a struct that is nowhere, such as `threadIdx`. */
  parts?: ReadonlyMap<string, Value>;
  /** It is the same for all threads of a block. */
  isUniform?: boolean | undefined;
}

/** There is no value to show, and the message says why. */
export class Unavailable extends Error {}

export const INT = scalarValueType('int', 'i32');
export const UNSIGNED = scalarValueType('unsigned int', 'u32');
export const SIZE = scalarValueType('size_t', 'u64');
export const BOOL: CType = { ...scalarValueType('bool', 'u8'), boolean: true };

export function constant(type: CType, value: Scalar): Value {
  return { type, get: () => value, isUniform: true };
}

export function unavailable(type: CType, why: string): Value {
  const error = new Unavailable(why);
  const fail = (): never => {
    throw error;
  };
  return { type, get: fail, address: fail };
}

const WORD = 2 ** 32;

export function addressIn(region: number, offset: number): number {
  return highWordOf(region) * WORD + WORD / 2 + offset;
}

export function splitAddress(address: number): { region: number; offset: number } {
  const high = Math.floor(address / WORD);
  return { region: regionOf(high), offset: address - high * WORD - WORD / 2 };
}

const READERS: Record<ScalarType, (view: DataView, at: number) => Scalar> = {
  i8: (view, at) => view.getInt8(at),
  u8: (view, at) => view.getUint8(at),
  i16: (view, at) => view.getInt16(at, true),
  u16: (view, at) => view.getUint16(at, true),
  i32: (view, at) => view.getInt32(at, true),
  u32: (view, at) => view.getUint32(at, true),
  i64: (view, at) => view.getBigInt64(at, true),
  u64: (view, at) => view.getBigUint64(at, true),
  f16: (view, at) => getFloat16(view, at, true),
  f32: (view, at) => view.getFloat32(at, true),
  f64: (view, at) => view.getFloat64(at, true),
};

/** Undefined for a type that is not one number. */
function readerOf(type: CType): ((view: DataView, at: number) => Scalar) | undefined {
  if (type.kind === 'scalar') return READERS[type.scalar];
  if (type.kind !== 'pointer') return undefined;
  const { window } = type;
  return window
    ? (view, at) => addressIn(REGION[window], view.getInt32(at, true))
    : (view, at) => view.getUint32(at, true) + WORD * view.getUint32(at + 4, true);
}

const scratch = new DataView(new ArrayBuffer(8));

/** Reads a register's two words as a type. */
export function decoderOf(type: CType): ((low: number, high: number) => Scalar) | undefined {
  if (type.kind === 'scalar' && type.scalar === 'i32') return (low) => low;
  const read = readerOf(type);
  if (!read) return undefined;
  return (low, high) => {
    scratch.setInt32(0, low, true);
    scratch.setInt32(4, high, true);
    return read(scratch, 0);
  };
}

/** Memory as a stopped thread sees it. */
export class Storage {
  private view = new DataView(new ArrayBuffer(0));

  constructor(private readonly isWritten: (thread: Activation, sharedOffset: number) => boolean) {}

  at(type: CType, address: (thread: Activation) => number): Value {
    if (type.kind === 'array') return { type, address, get: address };
    const read = readerOf(type);
    if (!read) return { ...unavailable(type, 'cannot be shown'), address };
    const get = (thread: Activation): Scalar => {
      const at = this.locate(thread, address(thread), type.size);
      return read(this.view, at);
    };
    return { type, address, get };
  }

  member(object: Value, { type, offset, bits }: Member): Value {
    const { address } = object;
    if (!address) return unavailable(type, 'not available');
    const whole = this.at(type, (thread) => address(thread) + offset);
    if (!bits || type.kind !== 'scalar') return whole;
    const cut = type.scalar.startsWith('i') ? 'asIntN' : 'asUintN';
    const get = (thread: Activation): Scalar => {
      const field = BigInt[cut](bits.count, BigInt(whole.get(thread)) >> BigInt(bits.first));
      return type.size === 8 ? field : Number(field);
    };
    return { ...whole, get };
  }

  /** What a pointer or a reference leads to. */
  target(pointer: Value, type: CType): Value {
    return this.at(type, (thread) => Number(pointer.get(thread)));
  }

  /** A reference stands for what it refers to. */
  referent(value: Value): Value {
    const { type } = value;
    return type.kind === 'pointer' && type.isReference ? this.target(value, type.target()) : value;
  }

  private locate(thread: Activation, address: number, bytes: number): number {
    const { warp, lane } = thread;
    const { memory, launch } = warp;
    const { region, offset } = splitAddress(address);
    const name = memory.names[region];
    if (name === undefined) throw new Unavailable(address === 0 ? 'null pointer' : 'in no buffer');
    if (offset < 0 || offset + bytes > sizeOfRegion(thread, region))
      throw new Unavailable(`outside ${name}`);
    if (this.view.buffer !== memory.bytes.buffer)
      this.view = new DataView(memory.bytes.buffer as ArrayBuffer);
    if (region === REGION.local) return warp.local + lane * launch.localStride + offset;
    if (region !== REGION.shared) return memory.startOf(region) + offset;
    if (!this.isWritten(thread, offset)) throw new Unavailable('not written yet');
    return warp.group.shared + offset;
  }
}

export function sizeOfRegion({ warp: { launch, memory } }: Activation, region: number): number {
  if (region === REGION.shared) return launch.sharedBytes;
  return region === REGION.local ? launch.program.localBytes : memory.sizeOf(region);
}

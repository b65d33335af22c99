import type { ScalarType } from '../../core/scalar.ts';
import { scalarValueType } from '../../core/signature.ts';
import { ADDRESS_CLASS, AT, TAG } from './constants.ts';
import type { DebugEntry } from './entries.ts';
import { extentsOf, offsetOf, scalarOf, spell, unqualified } from './types.ts';

/** A variable's type in full, where a launch's `ValueType` has only what a launch can fill in. */
export type CType = { name: string; size: number } & (
  | { kind: 'scalar'; scalar: ScalarType; boolean?: boolean; enumerators?: Map<bigint, string> }
  | {
      kind: 'pointer';
      /** A function, since a struct may point to itself. */
      target(): CType;
      isReference?: boolean;
      /** Set where the value is an offset into this space, and not a generic address. */
      window?: 'shared' | 'local';
    }
  /** `count` is 0 where the launch decides it, as for `extern __shared__`. */
  | { kind: 'array'; element: CType; count: number; isVector?: boolean }
  /** Classes and unions too. */
  | { kind: 'struct'; members: Member[] }
  | { kind: 'opaque' }
);

export interface Member {
  name: string;
  offset: number;
  type: CType;
  /** A bit-field: how many bits it has, from which bit above the lowest at `offset`. */
  bits?: { first: number; count: number };
}

const DEEPEST_TYPE = 32;

export function arrayOf(element: CType, count: number): CType {
  const name = element.name.replace(/(?:\[\d*\])*$/, (inner) => `[${count || ''}]${inner}`);
  return { kind: 'array', name, size: count * element.size, element, count };
}

export function pointerTo(target: CType): CType {
  return { kind: 'pointer', name: `${target.name}*`, size: 8, target: () => target };
}

/** An array's extents, slowest first, and what it is made of. Anything else has no extents. */
export function shapeOf(type: CType): { extents: number[]; element: CType } {
  if (type.kind !== 'array' || type.isVector) return { extents: [], element: type };
  const { extents, element } = shapeOf(type.element);
  return { extents: [type.count, ...extents], element };
}

export class CTypeReader {
  private readonly known = new Map<DebugEntry | undefined, CType>();
  private depth = 0;

  read(entry: DebugEntry | undefined): CType {
    if (!this.known.has(entry)) {
      const { bare } = unqualified(entry);
      // NVIDIA names a lambda's type by its symbol.
      const name = spell(entry).replace(/\b_Z\w*Ul\w+/, 'lambda');
      const size = bare?.number(AT.byteSize) ?? 0;
      const type = bare && this.depth < DEEPEST_TYPE ? this.nested(bare, name, size) : undefined;
      this.known.set(entry, type ?? { kind: 'opaque', name, size });
    }
    return this.known.get(entry)!;
  }

  private nested(entry: DebugEntry, name: string, size: number): CType | undefined {
    this.depth++;
    const type = this.layout(entry, name, size);
    this.depth--;
    return type;
  }

  private layout(entry: DebugEntry, name: string, size: number): CType | undefined {
    switch (entry.tag) {
      case TAG.base:
      case TAG.enumeration: {
        const type = scalarOf(entry, name, size);
        if (type?.kind !== 'scalar') return undefined;
        const named = entry.children.filter(({ tag }) => tag === TAG.enumerator);
        const enumerators = new Map(
          named.map((each) => [BigInt.asUintN(8 * size, each.constant ?? 0n), each.name ?? '']),
        );
        return named.length > 0 ? { ...type, enumerators } : type;
      }
      case TAG.pointer:
      case TAG.reference:
      case TAG.rvalueReference: {
        const space = entry.number(AT.addressClass);
        return {
          kind: 'pointer',
          name,
          size: 8,
          target: () => this.read(entry.type),
          isReference: entry.tag !== TAG.pointer,
          ...(space === ADDRESS_CLASS.shared && { window: 'shared' }),
          ...(space === ADDRESS_CLASS.local && { window: 'local' }),
        };
      }
      case TAG.array: {
        const array = extentsOf(entry).reduceRight(arrayOf, this.read(entry.type));
        if (array.kind !== 'array' || !entry.number(AT.vector)) return array;
        // A vector of three takes the room of four.
        return { ...array, name, size: size || array.size, isVector: true };
      }
      case TAG.structure:
      case TAG.class:
      case TAG.union:
        if (entry.name === '__half') return scalarValueType(name, 'f16');
        return {
          kind: 'struct',
          name,
          size,
          members: entry.children.flatMap((member) => this.members(member)),
        };
      default:
        return undefined;
    }
  }

  /** What a base class or an anonymous union has counts as the struct's own. */
  private members(member: DebugEntry): Member[] {
    const offset = offsetOf(member);
    const { name } = member;
    if (offset === undefined || name?.startsWith('__nv_no_debug_dummy')) return [];
    const type = this.read(member.type);
    if (name === undefined || name.startsWith('__b_')) {
      const inner = type.kind === 'struct' ? type.members : [];
      return inner.map((each) => ({ ...each, offset: offset + each.offset }));
    }
    const count = member.number(AT.bitSize);
    if (count === undefined) return [{ name, offset, type }];
    const unitBits = 8 * (member.number(AT.byteSize) ?? type.size);
    const first = unitBits - (member.number(AT.bitOffset) ?? 0) - count;
    return [{ name, offset, type, bits: { first, count } }];
  }
}

import { joinWords, splitWords } from '../numeric/exact.ts';
import { F32, spare } from '../numeric/formats.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Primitive } from '../program/ir.ts';
import type { Type } from '../program/types.ts';
import { HINTS, poll, takeSpace } from './data.ts';
import { floatPrimitive } from './float-ops.ts';

/** PTX ISA, "Parallel Synchronization and Communication Instructions: atom" and "red". */

type Update = (old: bigint, value: bigint, other: bigint) => bigint;

const UPDATES = {
  add: (old, value) => old + value,
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  min: (old, value) => (value < old ? value : old),
  max: (old, value) => (value > old ? value : old),
  inc: (old, limit) => (old >= limit ? 0n : old + 1n),
  dec: (old, limit) => (old === 0n || old > limit ? limit : old - 1n),
  exch: (_, value) => value,
  cas: (old, expected, value) => (old === expected ? value : old),
} satisfies Record<string, Update>;

/** Takes the old value and the two operands as two words each. */
function updateFor(d: Decoder, type: Type, isShared: boolean): Primitive['lane'] {
  const name = d.need(...(Object.keys(UPDATES) as (keyof typeof UPDATES)[]));
  const { format, signed, words } = type;
  if (!format) {
    if (name === 'add' && words === 1) return (old, _, value) => old + value;
    const update: Update = UPDATES[name];
    const join = (low: number, high: number): bigint =>
      joinWords(low, words === 2 ? high : signed ? low >> 31 : 0, signed);
    return (a, b, c, e, f, g) => splitWords(update(join(a, b), join(c, e), join(f, g)));
  }
  if (name !== 'add') throw d.unsupported();
  const { lane } = floatPrimitive('add', format);
  const add = (x: number, y: number): number => lane(x, y, 0, 0, 0, 0);
  if (words === 2) return lane;
  if (type.packed)
    return (old, _, value) =>
      add(old & 0xffff, value & 0xffff) | (add(old >>> 16, value >>> 16) << 16);
  if (format !== F32 || isShared) return (old, _, value) => add(old, value);
  // In global memory, a card's single-precision atomic flushes subnormals.
  const flush = (bits: number): number => (bits & 0x7f800000 ? bits : bits & F32.signBit);
  return (old, _, value) => flush(add(flush(old), flush(value)));
}

function atomic(returnsOld: boolean): Definition {
  return (d, b) => {
    d.ignore(HINTS);
    d.has('noftz');
    const first = returnsOld ? 1 : 0;
    const address = d.address(first, takeSpace(d));
    const type = d.type(/^[^p].*(?:16|32|64|x2)$/);
    const operands = d.instruction.modifiers.includes('cas') ? [first + 1, first + 2] : [first + 1];
    const update = updateFor(d, type, address.space === 'shared');
    const zero = b.constant(0);
    const [[x0 = zero, x1 = zero] = [], [y0 = zero, y1 = zero] = []] = operands.map((at) =>
      d.read(at, type),
    );
    const bytes = type.bits / 8;
    if (returnsOld) poll(b);
    const old = b.effect([address.low, address.high, x0, x1, y0, y1], 2, (warp, op) => {
      const { words, halves } = warp.memory;
      for (const lane of warp.activeLanes()) {
        const at = warp.resolve(op, address, lane, bytes, 'updates');
        const low = bytes === 2 ? halves[at >>> 1]! : words[at >>> 2]!;
        const high = bytes === 8 ? words[(at >>> 2) + 1]! : 0;
        const next = update(
          low,
          high,
          warp.get(x0, lane),
          warp.get(x1, lane),
          warp.get(y0, lane),
          warp.get(y1, lane),
        );
        if (bytes === 2) halves[at >>> 1] = next;
        else words[at >>> 2] = next;
        if (bytes === 8) words[(at >>> 2) + 1] = spare.high;
        warp.set(op.outputs[0]!, lane, low);
        warp.set(op.outputs[1]!, lane, high);
      }
    });
    if (returnsOld) d.write(0, old);
  };
}

export const ATOMICS: Record<string, Definition> = { atom: atomic(true), red: atomic(false) };

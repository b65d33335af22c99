import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Word } from '../program/ir.ts';
import { U32 } from '../program/types.ts';
import { HINTS, poll, takeSpace } from './data.ts';

/**
 * PTX ISA, "Parallel Synchronization and Communication Instructions: mbarrier".
 * The object is opaque. Here its low word holds the pending count, with the phase in the top bit, and
 * its high word the expected count. The state that an arrival gives is the low word before it.
 */

const PHASE = 1 << 31;

/** Runs `act` on each lane's barrier in turn, and gives what it returns. */
function onBarrier(
  d: Decoder,
  b: Builder,
  operand: number,
  value: Word,
  act: (object: Int32Array, value: number) => number,
): Word {
  const address = d.address(operand, takeSpace(d));
  const [result] = b.effect([address.low, address.high, value], 1, (warp, op) => {
    for (const lane of warp.activeLanes()) {
      const at = warp.resolve(op, address, lane, 8, 'updates') >>> 2;
      warp.set(
        op.outputs[0]!,
        lane,
        act(warp.memory.words.subarray(at, at + 2), warp.get(value, lane)),
      );
    }
  });
  return result!;
}

function arrive(object: Int32Array, count: number): number {
  const before = object[0]!;
  object[0] = (before & ~PHASE) > count ? before - count : (~before & PHASE) | object[1]!;
  return before;
}

/** Copies are complete at once, so an arrival that also raises the pending count cancels itself out. */
export function arriveAfterCopies(d: Decoder, b: Builder): void {
  d.need('arrive');
  d.type(/^b64$/);
  onBarrier(d, b, 0, b.constant(d.has('noinc') ? 1 : 0), arrive);
}

export const mbarrier: Definition = (d, b) => {
  const operation = d.need('init', 'inval', 'arrive', 'arrive_drop', 'test_wait', 'pending_count');
  d.ignore(HINTS);
  d.type(/^b64$/);
  if (operation === 'pending_count') return d.write(0, [b.by('and', d.word(1, U32), ~PHASE)]);
  if (operation === 'init' || operation === 'inval') {
    const count = operation === 'init' ? d.word(1, U32) : b.constant(0);
    return void onBarrier(d, b, 0, count, (object, value) => object.fill(value)[0]!);
  }
  if (operation === 'test_wait') {
    const phase = d.has('parity') ? b.by('shl', d.word(2, U32), 31) : d.word(2, U32);
    poll(b);
    return d.write(0, [onBarrier(d, b, 1, phase, (object, value) => (object[0]! ^ value) >> 31)]);
  }
  d.has('noComplete');
  const state = onBarrier(
    d,
    b,
    1,
    d.operands.length > 2 ? d.word(2, U32) : b.constant(1),
    (object, count) => {
      if (operation === 'arrive_drop') object[1]! -= count;
      return arrive(object, count);
    },
  );
  d.write(0, [state]);
};

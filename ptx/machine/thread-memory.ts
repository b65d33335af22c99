import type { Op } from '../program/ir.ts';
import type { Warp } from './warp.ts';

export type Pointer = [low: number, high: number];

/** Memory as one thread sees it, for the functions that a driver supplies. Each read is checked. */
export class ThreadMemory {
  constructor(
    readonly warp: Warp,
    readonly lane: number,
    readonly op: Op,
  ) {}

  bytes([low, high]: Pointer, offset: number, count: number): DataView {
    const { warp } = this;
    const at = warp.resolveAt(
      this.op,
      'generic',
      (low + offset) | 0,
      high,
      this.lane,
      count,
      'reads',
      1,
    );
    return new DataView(warp.memory.bytes.buffer, at, count);
  }

  text(pointer: Pointer, longest = Infinity): string {
    const bytes: number[] = [];
    for (
      let byte;
      bytes.length < longest && (byte = this.bytes(pointer, bytes.length, 1).getUint8(0)) !== 0;
    ) {
      bytes.push(byte);
    }
    return new TextDecoder().decode(Uint8Array.from(bytes));
  }
}

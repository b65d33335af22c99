import type { Triple } from '../../core/device.ts';
import { tripleAt } from '../../core/indices.ts';
import { FIXED, type Address, type Op, type Space, type Word } from '../program/ir.ts';
import { describeAccess, Fault, type Verb } from './fault.ts';
import type { Group } from './group.ts';
import type { Launch } from './launch.ts';
import { AT, BIAS, REGION, regionOf, type Memory } from './memory.ts';

/** The clock ticks that a warp runs for before another gets a turn. */
export const TURN = 1 << 14;
export const POLL_COST = 512;

const ALL_LANES = Array.from({ length: 32 }, (_, lane) => lane);

export function lanesOf(mask: number): readonly number[] {
  return mask === -1 ? ALL_LANES : ALL_LANES.filter((lane) => (mask >>> lane) & 1);
}

export const firstLane = (lanes: number): number => 31 - Math.clz32(lanes & (-lanes | 0));
export const withoutFirst = (lanes: number): number => lanes & ((lanes - 1) | 0);

/** A warp as instructions see it: its registers, its memory and the lanes that are running. */
export class Warp {
  readonly memory: Memory;
  active = 0;
  /** The clock when this turn began, and how often the warp has polled in it. */
  elapsed = 0;
  polls = 0;
  /** The byte addresses of its registers and of lane 0's local memory. */
  readonly registers: number;
  readonly local: number;

  constructor(
    readonly launch: Launch,
    readonly group: Group,
    readonly index: number,
  ) {
    this.memory = launch.memory;
    this.registers = this.memory.reserve(128 * launch.program.registers);
    this.local = this.memory.reserve(32 * launch.localStride);
    for (const lane of ALL_LANES) {
      this.threadId(lane).forEach((value, axis) => this.set(FIXED.threadId + axis, lane, value));
      this.set(FIXED.lane, lane, lane);
    }
  }

  get clock(): number {
    return this.elapsed + TURN - this.memory.words[AT.fuel / 4]!;
  }

  poll(): void {
    this.polls++;
    this.memory.words[AT.fuel / 4]! -= POLL_COST;
  }

  threadId(lane: number): Triple {
    return tripleAt(32 * this.index + lane, this.launch.threads);
  }

  activeLanes(): readonly number[] {
    return lanesOf(this.active);
  }

  /** The index in `memory.words` of lane 0 of a word. */
  indexOf(word: Word): number {
    return word < 0 ? AT.uniforms / 4 + 32 * ~word : (this.registers >>> 2) + 32 * word;
  }

  get(word: Word, lane: number): number {
    return this.memory.words[this.indexOf(word) + lane]!;
  }

  set(word: Word, lane: number, value: number): void {
    this.memory.words[this.indexOf(word) + lane] = value;
  }

  setActive(word: Word, value: number): void {
    for (const lane of this.activeLanes()) this.set(word, lane, value);
  }

  /** Whether a word has this value in all 32 lanes. */
  isAll(word: Word, value: number): boolean {
    const { words } = this.memory;
    const start = this.indexOf(word);
    for (let at = start; at < start + 32; at++) if (words[at] !== value) return false;
    return true;
  }

  /** Those of `lanes` in which a predicate holds. */
  truthsOf(word: Word, lanes: number): number {
    const { words } = this.memory;
    const start = this.indexOf(word);
    let truths = 0;
    for (let lane = 0; lane < 32; lane++) truths |= (words[start + lane]! >>> 31) << lane;
    return truths & lanes;
  }

  /** Where a lane's access lands in the memory. Throws a `Fault` if it is outside its region or misaligned. */
  resolve(
    op: Op,
    { space, low, high }: Address,
    lane: number,
    bytes: number,
    verb: Verb,
    align = bytes,
  ): number {
    return this.resolveAt(
      op,
      space,
      this.get(low, lane),
      this.get(high, lane),
      lane,
      bytes,
      verb,
      align,
    );
  }

  resolveAt(
    op: Op,
    space: Space,
    low: number,
    high: number,
    lane: number,
    bytes: number,
    verb: Verb,
    align = bytes,
  ): number {
    const { memory } = this;
    const { tap } = this.launch;
    if (tap) return tap.resolve(this, lane, op, { space, low, high, bytes, verb }, align);
    const region = regionOf(high);
    const offset = (low - BIAS) >>> 0;
    const isAllowed = space !== 'global' || region > REGION.local;
    if (isAllowed && offset + bytes <= memory.sizeOf(region) && (offset & (align - 1)) === 0) {
      const own = region === REGION.local ? lane * this.launch.localStride : 0;
      return memory.touch(memory.startOf(region) + offset + own, bytes);
    }
    const access = { space, low, high, bytes, verb };
    const fault = new Fault(...describeAccess(this, access), this, lane, op.site);
    fault.access = access;
    throw fault;
  }

  moveStack(op: Op, bytes: number): void {
    for (const lane of this.activeLanes()) {
      const top = this.get(FIXED.stack, lane) + bytes;
      if (top > this.launch.program.localBytes) {
        throw new Fault(
          'stack-overflow',
          'overflows its stack. Does the recursion end?',
          this,
          lane,
          op.site,
        );
      }
      this.set(FIXED.stack, lane, top);
    }
  }

  /** Saves to just below the top of the stack, or restores from just above it. */
  copyRegisters(registers: readonly Word[], direction: 'save' | 'restore'): void {
    const { words } = this.memory;
    for (const lane of this.activeLanes()) {
      const top = (this.local + lane * this.launch.localStride + this.get(FIXED.stack, lane)) >>> 2;
      const start = direction === 'save' ? top - 4 * Math.ceil(registers.length / 4) : top;
      registers.forEach((word, at) => {
        if (direction === 'save') words[start + at] = this.get(word, lane);
        else this.set(word, lane, words[start + at]!);
      });
    }
  }
}

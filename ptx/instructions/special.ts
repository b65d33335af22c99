import type { Triple } from '../../core/device.ts';
import { MULTIPROCESSORS } from '../machine/card.ts';
import { BIAS, highWordOf, REGION } from '../machine/memory.ts';
import type { Warp } from '../machine/warp.ts';
import type { Builder } from '../program/builder.ts';
import type { KernelDecoder } from '../program/decode.ts';
import { FIXED, type LaunchFacts, type Word } from '../program/ir.ts';
import type { Binding } from '../program/routine.ts';
import { poll } from './data.ts';

/** PTX ISA, "Special Registers". */

type Reader = (b: Builder, kernel: KernelDecoder) => Word[];

function ofLaunch(name: string, value: (launch: LaunchFacts) => number): [string, Reader] {
  return [name, (b) => [b.uniform(name, { kind: 'launch', value })]];
}

function ofBlock(
  name: string,
  value: (position: Triple, serial: number) => number,
): [string, Reader] {
  return [name, (b) => [b.uniform(name, { kind: 'block', value })]];
}

function fixed(name: string, value: number): [string, Reader] {
  return [name, (b) => [b.constant(value)]];
}

function ofWarp(b: Builder, value: (warp: Warp) => number): Word[] {
  return b.effect([], 2, (warp, { outputs: [low, high] }) => {
    warp.setActive(low!, value(warp) | 0);
    warp.setActive(high!, Math.floor(value(warp) / 2 ** 32));
  });
}

const clock: Reader = (b) => (poll(b), ofWarp(b, (warp) => warp.clock));

const laneMask =
  (bits: number, inverted: boolean): Reader =>
  (b) => {
    const mask = b.op('shl', b.constant(bits), FIXED.lane);
    return [inverted ? b.not(mask) : mask];
  };

/** The driver leaves the address of a grid's barrier in these two. */
const gridWord =
  (word: number): Reader =>
  (b, kernel) => {
    kernel.synchronizesGrid = true;
    return [b.constant(word)];
  };

const READERS = new Map<string, Reader>([
  ...(['x', 'y', 'z'] as const).flatMap((axis, at): [string, Reader][] => [
    [`%tid.${axis}`, () => [FIXED.threadId + at]],
    ofLaunch(`%ntid.${axis}`, ({ threads }) => threads[at]!),
    ofLaunch(`%nctaid.${axis}`, ({ groups }) => groups[at]!),
    ofLaunch(`%envreg${3 + at}`, ({ offset }) => offset[at]!),
    ofBlock(`%ctaid.${axis}`, (position) => position[at]!),
  ]),
  ofLaunch('%envreg6', ({ axes }) => axes),
  ofLaunch('%dynamic_smem_size', ({ dynamicSharedBytes }) => dynamicSharedBytes),
  ofBlock('%smid', (_, serial) => serial % MULTIPROCESSORS),
  fixed('%nsmid', MULTIPROCESSORS),
  fixed('%nwarpid', 64),
  fixed('WARP_SZ', 32),
  ['%laneid', () => [FIXED.lane]],
  ['%warpid', (b) => ofWarp(b, (warp) => warp.index)],
  ['%lanemask_eq', laneMask(1, false)],
  ['%lanemask_ge', laneMask(-1, false)],
  ['%lanemask_gt', laneMask(-2, false)],
  ['%lanemask_lt', laneMask(-1, true)],
  ['%lanemask_le', laneMask(-2, true)],
  ['%clock', clock],
  ['%clock64', clock],
  ['%globaltimer', clock],
  ['%reserved_smem_offset_1', (b, kernel) => [b.constant(kernel.reservedSharedOffset())]],
  ['%envreg1', gridWord(highWordOf(REGION.grid))],
  ['%envreg2', gridWord(BIAS)],
]);

export function specialRegister(name: string, kernel: KernelDecoder): Binding | undefined {
  const read = READERS.get(name);
  return read && { kind: 'value', value: () => read(kernel.builder, kernel) };
}

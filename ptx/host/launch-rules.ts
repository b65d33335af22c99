import type { Triple } from '../../core/device.ts';
import { elementCount } from '../../core/scalar.ts';
import { formatBytes, formatCount, formatSizes, plural } from '../../core/wording.ts';
import { residentBlocks, SIMULATOR } from '../machine/card.ts';
import { CudaError, invalid } from './errors.ts';
import type { LoadedKernel } from './modules.ts';

/** The launches that a card refuses. */

export interface Geometry {
  groups: Triple;
  threads: Triple;
  /** Dynamic. */
  sharedBytes: number;
  isCooperative?: boolean;
}

/** What a block has without asking. */
export const USUAL_SHARED_BYTES = 48 * 1024;
export const MOST_DYNAMIC_SHARED = 8;

export function mostThreadsOf({ entry }: LoadedKernel): number {
  const bounds = entry.directives.get('maxntid') ?? entry.directives.get('reqntid');
  return Math.min(SIMULATOR.limits.threadsPerBlock, bounds ? elementCount(bounds) : Infinity);
}

export function mostDynamicSharedOf({ attributes, program }: LoadedKernel): number {
  return (
    attributes.get(MOST_DYNAMIC_SHARED) ?? Math.max(0, USUAL_SHARED_BYTES - program.sharedBytes)
  );
}

/** On the whole card. */
export function blocksThatFit(kernel: LoadedKernel, threads: number, sharedBytes: number): number {
  if (threads > mostThreadsOf(kernel) || sharedBytes > mostDynamicSharedOf(kernel)) return 0;
  return residentBlocks(Math.ceil(threads / 32), kernel.program.sharedBytes + sharedBytes);
}

function describeShape(shape: Triple, noun: string): string {
  const axes = shape.slice(0, shape.findLastIndex((extent) => extent !== 1) + 1);
  return axes.length > 1 ? `${formatSizes(axes)} ${noun}s` : plural(shape[0], noun);
}

export function describeGeometry({ groups, threads, sharedBytes }: Geometry): string {
  const shared = sharedBytes > 0 ? `, ${formatBytes(sharedBytes)} shared` : '';
  return `${describeShape(groups, 'block')} of ${describeShape(threads, 'thread')}${shared}`;
}

export function checkGeometry(kernel: LoadedKernel, geometry: Geometry): void {
  const { groups, threads, sharedBytes } = geometry;
  const { limits } = SIMULATOR;
  const refuse = (why: string): CudaError => new CudaError('InvalidConfiguration', why);
  const threadCount = elementCount(threads);
  if (Math.min(...groups, ...threads, sharedBytes) < 0) throw refuse('A size is negative.');
  if (elementCount(groups) === 0)
    throw refuse('The grid has no blocks. Round a division up, as in (n + threads - 1) / threads.');
  if (threadCount === 0) throw refuse('A block has no threads.');
  if (threadCount > limits.threadsPerBlock) {
    const advice =
      elementCount(groups) <= limits.threadsPerBlock && elementCount(groups) % 32 === 0
        ? 'The number of blocks comes first: are the two swapped?'
        : 'Use more blocks of fewer threads.';
    throw refuse(
      `A block has ${describeShape(threads, 'thread')}, and can have ${formatCount(limits.threadsPerBlock)} at most. ${advice}`,
    );
  }
  for (const [noun, shape, most] of [
    ['block', threads, limits.threads],
    ['grid', groups, limits.groups],
  ] as const) {
    const axis = shape.findIndex((extent, at) => extent > most[at]!);
    if (axis >= 0)
      throw refuse(
        `The ${noun} is ${formatCount(shape[axis]!)} along ${'xyz'[axis]}, and can be ${formatCount(most[axis]!)} at most.`,
      );
  }
  if (threadCount > mostThreadsOf(kernel))
    throw invalid(
      `A block has ${plural(threadCount, 'thread')}, and the kernel's __launch_bounds__ allow ${formatCount(mostThreadsOf(kernel))}.`,
    );
  if (sharedBytes > mostDynamicSharedOf(kernel)) {
    throw invalid(
      `It asks for ${formatBytes(sharedBytes)} of dynamic shared memory, and the kernel may have ${formatBytes(mostDynamicSharedOf(kernel))}. cudaFuncSetAttribute can raise that, to ${formatBytes(limits.sharedBytes)} in all.`,
    );
  }
  const room = blocksThatFit(kernel, threadCount, sharedBytes);
  if (geometry.isCooperative && elementCount(groups) > room) {
    const why = `All ${formatCount(elementCount(groups))} blocks must run at once, and the simulated card holds ${formatCount(room)}. Size the grid by cudaOccupancyMaxActiveBlocksPerMultiprocessor.`;
    throw new CudaError('CooperativeLaunchTooLarge', why);
  }
}

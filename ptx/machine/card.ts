import type { DeviceInfo } from '../../core/device.ts';

/** The card that the simulator presents itself as: compute capability 8.0, with its launch limits. */

export const MULTIPROCESSORS = 8;
export const HEAP_BYTES = 8 * 1024 ** 2;
export const MOST_LOCAL_BYTES = 512 * 1024;
const SHARED_BYTES_EACH = 164 * 1024;

export const SIMULATOR: DeviceInfo = {
  id: 'sim',
  name: 'Simulator',
  kind: 'sim',
  simulated: true,
  processor: 'cpu',
  vendor: 'Lanewise',
  driver: "PTX simulator, so its times are not a GPU's",
  architecture: 80,
  memoryBytes: 3 * 1024 ** 3,
  supportsDouble: true,
  limits: {
    threadsPerBlock: 1024,
    threads: [1024, 1024, 64],
    groups: [2 ** 31 - 1, 65535, 65535],
    sharedBytes: SHARED_BYTES_EACH - 1024,
    bufferBytes: 2 ** 31 - 256,
  },
  details: [
    ['Compute capability', '8.0'],
    ['Multiprocessors', String(MULTIPROCESSORS)],
    ['Warp size', '32'],
  ],
};

/** How many blocks the card holds at once. */
export function residentBlocks(warps: number, sharedBytes: number): number {
  const fit = Math.min(32, 64 / warps, SHARED_BYTES_EACH / (sharedBytes + 1024));
  return MULTIPROCESSORS * Math.floor(fit);
}

import type { DeviceInfo } from '../../../core/device.ts';
import { formatBytes, formatCount } from '../../../core/wording.ts';
import type { CudaDeviceFacts } from '../native.ts';

export function describeCudaDevice(facts: CudaDeviceFacts, index: number): DeviceInfo {
  const { major, minor, driverVersion, memoryBytes, threadsPerBlock, threads, groups } = facts;
  return {
    id: `cuda:${index}`,
    name: facts.name,
    kind: 'cuda',
    simulated: false,
    processor: 'gpu',
    vendor: 'NVIDIA',
    driver: `CUDA ${Math.floor(driverVersion / 1000)}.${(driverVersion % 1000) / 10}`,
    uuid: facts.uuid,
    architecture: major * 10 + minor,
    memoryBytes,
    supportsDouble: true,
    limits: {
      threadsPerBlock,
      threads,
      groups,
      sharedBytes: Math.max(facts.sharedBytes, facts.sharedBytesOptIn),
      bufferBytes: memoryBytes,
    },
    details: [
      ['Compute capability', `${major}.${minor}`],
      ['Multiprocessors', formatCount(facts.multiprocessors)],
      ['Warp size', formatCount(facts.warpSize)],
      ['Clock', `${formatCount(Math.round(facts.clockKHz / 1000))} MHz`],
      ['Memory bus', `${facts.busWidth} bits`],
      ['L2 cache', formatBytes(facts.cacheBytes)],
      ['Constant memory', formatBytes(facts.constantBytes)],
      ['Registers a block', formatCount(facts.registersPerBlock)],
      ['Display watchdog', facts.hasWatchdog ? 'yes: it ends long kernels' : 'no'],
    ],
  };
}

import type { DeviceInfo } from './device.ts';
import { formatBytes, formatCount, formatSizes } from './wording.ts';

/** What the device panel and `lanewise devices` show, as label and text. */
export function deviceFacts(device: DeviceInfo): [label: string, text: string][] {
  const { limits, memoryBytes } = device;
  return [
    [
      'Type',
      device.simulated
        ? 'simulated'
        : { gpu: 'GPU', cpu: 'CPU', other: 'accelerator' }[device.processor],
    ],
    ['Vendor', device.vendor],
    ['Driver', device.driver],
    ['Memory', memoryBytes === null ? 'not reported' : formatBytes(memoryBytes)],
    ['Largest buffer', formatBytes(limits.bufferBytes)],
    ['Shared memory a block', formatBytes(limits.sharedBytes)],
    ['Threads a block', `${formatCount(limits.threadsPerBlock)} (${formatSizes(limits.threads)})`],
    ['Blocks a grid', formatSizes(limits.groups)],
    ['Double precision', device.supportsDouble ? 'yes' : 'no'],
    ...device.details,
  ];
}

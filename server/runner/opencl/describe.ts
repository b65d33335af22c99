import type { DeviceInfo, Triple } from '../../../core/device.ts';
import { formatBytes, formatCount } from '../../../core/wording.ts';
import type { OpenClDeviceFacts } from '../native.ts';

// OpenCL states no limit on work-groups, and drivers count them in 32 bits.
const MOST_GROUPS = 2 ** 32 - 1;

/** PoCL puts its driver and the CPU's family before the name: `cpu-skylake-avx512-Intel(R) Xeon(R)`. */
function plainName({ name, platform }: OpenClDeviceFacts): string {
  if (platform !== 'Portable Computing Language') return name.trim();
  return `PoCL ${name.replace(/^(?:[a-z\d]+-)+(?=[A-Z])|\((?:R|TM)\)| @ .*/g, '').trim()}`;
}

export function describeOpenClDevice(facts: OpenClDeviceFacts, index: number): DeviceInfo {
  const extensions = facts.extensions.trim().split(/\s+/);
  return {
    id: `opencl:${index}`,
    name: plainName(facts),
    kind: 'opencl',
    simulated: false,
    processor: facts.processor,
    vendor: facts.vendor,
    driver: `${facts.platform} ${facts.driver}`,
    ...(facts.uuid && { uuid: facts.uuid }),
    memoryBytes: facts.memoryBytes,
    supportsDouble: extensions.includes('cl_khr_fp64'),
    limits: {
      threadsPerBlock: facts.threadsPerBlock,
      threads: [0, 1, 2].map((axis) => facts.threads[axis] ?? 1) as Triple,
      groups: [MOST_GROUPS, MOST_GROUPS, MOST_GROUPS],
      sharedBytes: facts.localBytes,
      bufferBytes: facts.bufferBytes,
      ...(facts.imageSize.length === 2 && { imageSize: facts.imageSize }),
    },
    details: [
      ['Version', facts.version],
      ['Language', facts.languageVersion],
      ['Compute units', formatCount(facts.computeUnits)],
      ['Clock', `${formatCount(facts.clockMHz)} MHz`],
      ['Cache', formatBytes(facts.cacheBytes)],
      ['Constant memory', formatBytes(facts.constantBytes)],
      ['Half precision', extensions.includes('cl_khr_fp16') ? 'yes' : 'no'],
      ['Extensions', extensions.join(' ')],
    ],
  };
}

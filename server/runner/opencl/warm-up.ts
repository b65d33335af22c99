import type { Device } from '../../../core/device.ts';

const SOURCE = `kernel void warm(global float *out) {
  int i = get_global_id(0);
  out[i] = sqrt((float)(i * i));
}`;
const COUNT = 8;

/**
 * A process's first build loads the compiler and its library, and takes ten times as long as the
 * next. The result is checked because PoCL with no linker reports success and computes nothing.
 */
export async function warmUp(device: Device): Promise<void> {
  const files = [{ name: 'warm.cl', text: SOURCE }];
  const values = new Float32Array(COUNT);
  await device.load({ files, flags: [], defines: {}, kernelNames: [] });
  await device.allocate('out', values.byteLength);
  device.launch({
    kernel: 'warm',
    args: [{ kind: 'buffer', buffer: 'out' }],
    axes: 1,
    global: [COUNT, 1, 1],
    threads: [1, 1, 1],
    offset: [0, 0, 0],
    sharedBytes: 0,
  });
  await device.finish();
  await device.read('out', new Uint8Array(values.buffer));
  device.release();
  if (values.every((value, index) => Math.abs(value - index) < 1e-3)) return;
  throw new Error('a test kernel gave wrong values. PoCL does that when it cannot find `ld`.');
}

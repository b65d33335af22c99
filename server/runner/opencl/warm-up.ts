import type { Device } from '../../../core/device.ts';
import { execute } from '../../../core/execute/execute.ts';
import { prepareJob } from '../../../core/job.ts';
import { DEFAULT_LIMITS } from '../../../core/limits.ts';
import { RunRecord } from '../../../core/result.ts';

const SOURCE = `kernel void root(global const float *squares, global float *roots, int n) {
  int i = get_global_id(0);
  if (i < n) roots[i] = sqrt(squares[i]);
}`;

const LAUNCH = {
  constants: { n: 20_000 },
  buffers: {
    squares: { type: 'f32', shape: ['n'], fill: 'i * i' },
    roots: { type: 'f32', shape: ['n'], expect: 'sqrt(squares[i])' },
  },
  steps: [{ kernel: 'root', global: ['n'] }],
};

/**
 * A process's first build loads the compiler and its library, and takes far longer than the next.
 * The result is checked because PoCL with no linker reports success and computes nothing.
 */
export async function warmUp(device: Device): Promise<void> {
  const request = { files: [{ name: 'root.cl', text: SOURCE }], launch: LAUNCH };
  const record = new RunRecord();
  for await (const event of execute(device, prepareJob(request, DEFAULT_LIMITS))) record.add(event);
  if (record.outcome === 'ok') return;
  const cause = record.outcome === 'mismatch' ? ' PoCL does that when it cannot find `ld`.' : '';
  throw new Error(`a test kernel failed: ${record.diagnostics.at(-1)?.message ?? ''}${cause}`);
}

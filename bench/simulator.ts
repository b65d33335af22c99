import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import type { Workbench } from '../e2e/testing/browser.ts';
import { SYSTEM_PYTHON } from '../scripts/dev-parts.ts';
import { Host } from '../server/jobs/host.ts';
import { ROOT } from '../server/paths.ts';
import type { OpenClDriver } from '../server/toolchain/opencl.ts';
import { compare, medians, pressRun, timed, untilQuiet, type Comparison } from './harness.ts';

const execute = promisify(execFile);
const RUNS = 9;

/** Oclgrind gets the size `small`, and its time is scaled by the work, which grows as n to the `power`. */
const KERNELS = [
  { name: 'saxpy', axes: 1, n: 1 << 22, small: 1 << 17, power: 1, timesPocl: 6 },
  { name: 'matmul', axes: 2, n: 256, small: 64, power: 3, timesPocl: 3 },
  { name: 'reduce', axes: 1, n: 1 << 22, small: 1 << 15, power: 1, timesPocl: 3 },
  { name: 'mandelbrot', axes: 2, n: 512, small: 96, power: 2, timesPocl: 3 },
];
type Workload = (typeof KERNELS)[number];

async function onPeer(
  before: string[],
  env: object,
  args: (string | number)[],
): Promise<{ ms: number; sum: number }> {
  const [program = '', ...rest] = [
    ...before,
    SYSTEM_PYTHON,
    join(ROOT, 'bench/time-kernel.py'),
    ...args.map(String),
  ];
  await untilQuiet();
  const { stdout } = await execute(program, rest, {
    env: { ...process.env, PYOPENCL_NO_CACHE: '1', ...env },
  });
  const [ms = NaN, sum = NaN] = stdout.split(' ').map(Number);
  return { ms, sum };
}

async function onSimulator(
  host: Host,
  { name, axes, n }: Workload,
): Promise<{ ms: number; sum: number }> {
  const buffer = (fill: string): object => ({ type: 'f32', shape: [n ** axes], fill });
  const threads = axes === 1 ? [256] : [16, 16];
  const launch = {
    constants: { n },
    buffers: { a: buffer('i % 7'), b: buffer('i % 5'), out: buffer('0') },
    steps: [{ kernel: name, threads, groups: threads.map((size) => n / size) }],
  };
  const files = [
    { name: 'k.cu', text: readFileSync(join(ROOT, 'bench/kernels/simulator.cu'), 'utf8') },
  ];
  await untilQuiet();
  const { measurement, buffers, outcome } = await host.record({
    files,
    launch,
    device: 'sim',
    repeat: RUNS,
  });
  if (!measurement) throw new Error(`${name} ended as ${outcome}`);
  return {
    ms: measurement.medianMs,
    sum: new Float32Array(buffers[2]!.bytes.buffer).reduce((a, b) => a + b),
  };
}

export async function compareKernels({ icd }: OpenClDriver): Promise<Comparison[]> {
  const host = await Host.open({ limits: DEFAULT_LIMITS });
  const oneThread = {
    OCL_ICD_VENDORS: icd,
    POCL_MAX_PTHREAD_COUNT: '1',
    POCL_CPU_MAX_CU_COUNT: '1',
  };
  const comparisons: Comparison[] = [];
  for (const workload of KERNELS) {
    const { name, axes, n, small, power, timesPocl } = workload;
    const ours = await onSimulator(host, workload);
    const pocl = await onPeer([], oneThread, [name, n, axes, RUNS]);
    const oclgrind = await onPeer(['oclgrind', '--num-threads', '1'], {}, [name, small, axes, 1]);
    if (!(Math.abs(ours.sum / pocl.sum - 1) < 1e-3))
      throw new Error(`${name} sums to ${ours.sum}, and to ${pocl.sum} on PoCL`);
    comparisons.push(
      compare(`simulator, ${name}`, ours.ms, 'PoCL, one thread', pocl.ms, 1 / timesPocl),
      compare(
        `simulator, ${name}`,
        ours.ms,
        'Oclgrind, scaled',
        oclgrind.ms * (n / small) ** power,
        300,
      ),
    );
  }
  await host.close();
  return comparisons;
}

const kernelWith = (
  offset: number,
): string => `__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i] + ${offset};
}`;

const MAIN = `
int main() {
  float *data;
  cudaMallocManaged(&data, 3 * 1024 * sizeof(float));
  add<<<4, 256>>>(data, data + 1024, data + 2048, 1024);
  return cudaDeviceSynchronize();
}`;

export async function compareEdit(workbench: Workbench, nvcc: string): Promise<Comparison> {
  let edits = 0;
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
  const withNvcc = (): Promise<number> => {
    writeFileSync(join(folder, 'add.cu'), kernelWith(++edits) + MAIN);
    return timed(() =>
      execute(nvcc, ['-allow-unsupported-compiler', 'add.cu', '-o', 'add'], { cwd: folder }),
    );
  };
  const inPage = async (): Promise<number> => {
    await workbench.pasteCode(kernelWith(++edits));
    return pressRun(workbench);
  };
  await workbench.openExample('Empty CUDA');
  await workbench.field('Device').selectOption('sim');
  const [peerMs = 0, ms = 0] = await medians([withNvcc, inPage]).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  return compare('edited CUDA kernel, in the page', ms, 'nvcc building a program', peerMs, 10);
}

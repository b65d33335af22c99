import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ADDON, NVRTC_PROGRAM } from '../../server/paths.ts';
import { openBubblewrap } from '../../server/sandbox/bubblewrap.ts';
import { findToolchain } from '../../server/toolchain/toolchain.ts';
import { Scratch } from '../testing/files.ts';
import { source, useHost } from '../testing/host.ts';
import { reports } from './watch.ts';

const run = useHost();

test('an overrun in the stand-in is reported', async () => {
  const overrun = `int main() {
    int *device, host[2];
    cudaMalloc(&device, 12);
    cudaMemcpy(host, device, 12, cudaMemcpyDeviceToHost);
  }`;
  await run(source('overrun.cu', overrun, undefined, { device: 'sim' }));
  expect([...reports]).toEqual([
    { text: expect.stringMatching(/stack-buffer-overflow[^]*standin\/channel\.cc/) },
  ]);
  reports.clear();
});

test('a leak beside the binding is reported', async () => {
  const [toolchain, scratch] = [findToolchain(), new Scratch()];
  onTestFinished(() => scratch.remove());
  const code =
    'extern "C" void *napi_register_module_v1(void *, void *exports) { for (int i = 0; i < 100; i++) new char[77]; return exports; }';
  const leaky = scratch.write('leaky.node', '');
  execFileSync(toolchain.cxx, ['-shared', '-fPIC', scratch.write('leaky.cc', code), '-o', leaky]);
  const sandbox = await openBubblewrap(toolchain, []);
  const command = [process.execPath, '-e', 'process.argv.slice(1).map(require)', ADDON, leaky];
  const child = sandbox.start({ command, readable: [], memoryBytes: 2 ** 45 });
  await child.finish(1e6, 1e6, AbortSignal.timeout(100_000));
  expect([...reports]).toEqual([{ text: expect.stringMatching(/Direct leak[^]*leaky\.node/) }]);
  reports.clear();
});

test.each([ADDON, NVRTC_PROGRAM])('%s is instrumented', (path) => {
  expect(readFileSync(path).includes('__asan_report_load')).toBe(true);
});

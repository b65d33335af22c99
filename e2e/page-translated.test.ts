import { expect, test } from 'vitest';
import { casesIn } from './testing/files.ts';
import { expectAccessible, textOf, usePages, valueOf } from './testing/page.ts';
import { thorough } from './testing/thorough.ts';

const open = usePages();
const kernel = (line) => `__global__ void k(float *out) {\n  int i = threadIdx.x;\n  ${line}\n}`;
const LAUNCH = {
  buffers: { out: { type: 'f32', shape: [64], fill: 'i' } },
  steps: [{ kernel: 'k', groups: [1], threads: [64] }],
};
const deviceOf = ({ page }) => page.locator('[data-outcome]').getAttribute('data-device');

async function onWebGpu(text, launch = LAUNCH) {
  const bench = await open.shared();
  await bench.pasteCode(text);
  await bench.pasteLaunch(launch);
  await bench.field('Device').selectOption('webgpu');
  return bench;
}

test('a stray double is refused with its cure, and one click runs it on the simulator', async () => {
  const bench = await onWebGpu(kernel('out[i] = out[i] * 0.1 + 1;'));
  expect(await bench.run()).toBe('unsupported');
  await textOf(bench.result).toMatch(/:3.*double precision.*write 0\.1f/);
  await bench.button('Run it on the simulator').click();
  await textOf(bench.result).toMatch(/Finished.*Simulator/);
  await valueOf(bench.field('Device')).toBe('sim');
});

test('a CUDA kernel runs, and its WGSL leads back to the source', async () => {
  const bench = await onWebGpu(
    kernel('out[i] = out[i] * 0.25f; if (i == 6) printf("%g", out[i]);'),
  );
  expect([await bench.run(), await deviceOf(bench)]).toEqual(['ok', 'webgpu']);
  await textOf(bench.result).toMatch(/may differ.*in the last bits.*1\.5/);

  await bench.button('Compiled code').click();
  const product = bench.result.locator('.code > div', { hasText: '* 0.25f' });
  const lineAbove = product.locator('xpath=(preceding-sibling::div/button | button)[last()]');
  await textOf(lineAbove).toBe('3');
  await bench.button('PTX').click();
  await textOf(bench.result).toContain('ld.global.f32');
  await bench.button('Compiled code').click();
});

test('Compare shows each device, and where their results differ', async () => {
  // Only PoCL defines the first macro, and 1 + 3 × 2⁻²³ is three floats on from 1.
  const bench = await onWebGpu(`kernel void k(global float *out) {
    int i = get_global_id(0);
    #ifndef __NVPTX__
      out[i] = i < 60 ? 1 : 1 + 3 * FLT_EPSILON;
    #else
      out[i] = 1;
    #endif
  }`);
  await bench.button('Compare').click();
  const dialog = bench.page.getByRole('dialog', { name: 'Compare devices' });
  await dialog.getByRole('button', { name: 'Compare again' }).waitFor();
  await textOf(dialog.getByRole('table', { name: 'Timings by device' })).toMatch(
    /PoCL.*median of 5.*Finished Simulator.*not a GPU's.*Finished This browser.*median of 5.*Finished$/,
  );
  await textOf(dialog.getByRole('group', { name: /on This browser/ })).toMatch(
    /out 4 of 64 60 3\.58e-7 3$/,
  );
  await dialog.getByLabel('Results against').selectOption('sim');
  await textOf(dialog.getByRole('group', { name: /on This browser/ })).toContain(
    'Every element is the same.',
  );
  await expectAccessible(bench.page, '[role=dialog]');
  await bench.button('Close').click();
});

test("a link's stored PTX runs with no server", async () => {
  const [{ name, text, launch }] = casesIn('e2e/cases', 'warp-total.cu');
  const body = JSON.stringify({ files: [{ name, text }], launch });
  const { url } = await (
    await fetch(`${open.origin()}/api/links`, { method: 'POST', body })
  ).json();
  const bench = await open({
    url: `${url}?device=webgpu`,
    before: (page) => page.routeWebSocket('**/ws', (socket) => socket.close()),
  });
  await textOf(bench.code).toContain(name);
  expect([await bench.run(), await deviceOf(bench)]).toEqual(['ok', 'webgpu']);
  await textOf(bench.result).toContain('is as expected');
});

thorough('Stop ends an endless kernel, and the GPU is free for the next run', async () => {
  const bench = await onWebGpu(kernel('for (;;) atomicAdd((int *)out + i, 1);'));
  await bench.button('Run').click();
  await textOf(bench.result).toContain('Running…');
  await bench.page.waitForTimeout(5000);
  await bench.button('Stop').click();
  expect(await bench.outcome()).toBe('cancelled');
  await bench.pasteCode(kernel('out[i] = 1;'));
  expect([await bench.run(), await deviceOf(bench)]).toEqual(['ok', 'webgpu']);
});

thorough('a browser with no WebGPU says so, and offers the simulator', async () => {
  const bench = await open({
    url: `${open.origin()}/?device=webgpu`,
    before: (page) => page.addInitScript('delete Navigator.prototype.gpu'),
  });
  await textOf(bench.result).toContain('WebGPU, which this browser lacks');
});

thorough("the browser's time limit says what took the time, and the next run works", async () => {
  const bench = await open({ url: `${open.origin()}/?device=sim` });
  const { clock } = bench.page;
  await bench.pasteCode(
    kernel('if (i == 0) printf("begun\\n"); while (out[0] == 0) atomicAdd(out + 1, 1);'),
  );
  await bench.pasteLaunch(LAUNCH);
  await clock.install();
  await bench.button('Run').click();
  await textOf(bench.result).toContain('begun');
  await clock.fastForward(60_000);
  expect(await bench.outcome()).toBe('timeout');
  await textOf(bench.result).toContain('loop that never ends? The limit in the browser is 60 s.');

  const filled = (fill) => ({ ...LAUNCH, buffers: { out: { ...LAUNCH.buffers.out, fill } } });
  await bench.pasteLaunch(filled('1'));
  expect(await bench.run()).toBe('ok');

  await bench.pasteLaunch(filled('sum(k, 1e15, 0)'));
  await bench.button('Run').click();
  await expect
    .poll(() => clock.fastForward(60_000).then(() => bench.result.innerText()))
    .toContain('Filling the buffers took too long');
});

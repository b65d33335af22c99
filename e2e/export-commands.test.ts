import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, describe, expect, test } from 'vitest';
import { lanewise } from './testing/cli.ts';
import { buildAndRun } from './testing/exports.ts';
import { Scratch } from './testing/files.ts';
import { textOf, usePages } from './testing/page.ts';
import { thorough } from './testing/thorough.ts';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const DOUBLE = 'kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }';
const WGSL = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
  @compute @workgroup_size(1) fn k() { out[0] = 1; }`;

describe('lanewise export', () => {
  test('writes a folder for a kernel with data, and replaces nothing unasked', async () => {
    scratch.write('twice/x.csv', 'x\n1\n2.5\n');
    const launch = {
      buffers: { x: { type: 'f32', file: 'x.csv' } },
      steps: [{ kernel: 'twice', global: ['len(x)'] }],
    };
    scratch.write('twice/twice.launch.json', JSON.stringify(launch));
    const out = join(scratch.path, 'exported');
    const args = ['export', scratch.write('twice/twice.cl', DOUBLE), '--to', 'pyopencl', '-o', out];
    expect(await lanewise(args)).toEqual({
      status: 0,
      stdout: `${out}/twice_main.py\n${out}/data/x.bin\n`,
      stderr: '',
    });
    expect((await buildAndRun(join(out, 'twice_main.py'))).stdout).toBe('x[2]  2.0 5.0\n');

    scratch.write('exported/twice_main.py', 'edited');
    expect(await lanewise(args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect(readFileSync(join(out, 'twice_main.py'), 'utf8')).toBe('edited');
  });

  test('prints a page for a bare WGSL kernel', async () => {
    const { status, stdout, stderr } = await lanewise([
      'export',
      scratch.write('k.wgsl', WGSL),
      '-o',
      '-',
    ]);
    expect([status, stderr]).toEqual([0, expect.stringContaining('inferred')]);
    expect(stdout).toMatch(/^<!doctype html>[^]*program.launch\("k"/);
  });

  const steps = [{ kernel: 'k', groups: [1] }];
  const tangled = 'sum(k, 9, rand() < 0.5 ? rand() : 0)';
  test.each([
    [
      'a.cl',
      DOUBLE,
      undefined,
      ['--to', 'cuda'],
      1,
      /a.cl is OpenCL C.*Export it as opencl or pyopencl/,
    ],
    ['b.ptx', '.version 7.0', undefined, [], 1, /b.ptx is PTX/],
    ['c.cu', '__global__ void k() { nope; }', undefined, [], 1, /c.cu:1:.*nope/],
    ['d.wgsl', WGSL, { steps }, [], 1, /d.launch.json:1:.*out .* has no value/],
    [
      'e.wgsl',
      WGSL,
      { buffers: { out: { type: 'f32', shape: [1], fill: tangled } }, steps },
      [],
      1,
      /out.fill: .*one rand\(\) decides/,
    ],
    [
      'h.cu',
      '__global__ void k() {}',
      {
        buffers: { a: { type: 'u8', fill: [1] } },
        symbols: { 'k); exit(0': 'a' },
        steps: [{ ...steps[0], threads: [1] }],
      },
      [],
      1,
      /has no __constant__/,
    ],
    ['f.wgsl', 'fn (', undefined, [], 1, /cannot be read as WGSL/],
    ['g.cl', DOUBLE, undefined, ['--to', 'rust'], 2, /cuda, opencl, pyopencl, html/],
  ])('says why %s cannot be exported', async (name, text, launch, flags, expected, message) => {
    if (launch) scratch.write(name.replace(/\..*/, '.launch.json'), JSON.stringify(launch));
    const out = join(scratch.path, 'never');
    const { status, stderr } = await lanewise([
      'export',
      scratch.write(name, text),
      '-o',
      out,
      ...flags,
    ]);
    expect(stderr).toMatch(message);
    expect([status, existsSync(out)]).toEqual([expected, false]);
  });
});

describe('Export in the page', () => {
  const open = usePages();

  async function command({ page }, label) {
    await page.keyboard.press('Control+K');
    await page.getByRole('combobox', { name: 'Search' }).fill(label);
    await page.keyboard.press('Enter');
    return page.getByRole('dialog', { name: 'Export' });
  }

  async function download({ page }) {
    const arriving = page.waitForEvent('download');
    await page.getByRole('button', { name: /^Download \S/ }).click();
    const file = await arriving;
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  test('downloads a script that runs, straight after a paste', async () => {
    const bench = await open();
    await bench.pasteCode(DOUBLE);
    await command(bench, 'Export as OpenCL');
    await bench.page.getByRole('radio', { name: 'PyOpenCL script' }).check();
    const { name, bytes } = await download(bench);
    expect(name).toMatch(/_main\.py$/);
    const { stdout } = await buildAndRun(scratch.write(join('page', name), bytes));
    expect(stdout).toMatch(/^x\[1024\] {2}0.0 2.0 4.0 /);
  });

  thorough('packs several files, and says when the source does not compile', async () => {
    const bench = await open();
    await bench.pasteCode('#include "two.h"\n__global__ void k(int *out) { *out = TWO; }');
    await textOf(await command(bench, 'Export as CUDA')).toMatch(/does not compile: .*two.h/);
    await bench.page.keyboard.press('Escape');
    await command(bench, 'Add a file');
    await bench.field('File name').fill('two.h');
    await bench.page.keyboard.press('Enter');
    await bench.pasteCode('#define TWO 2');
    await command(bench, 'Export as CUDA');
    const { name, bytes } = await download(bench);
    expect(strFromU8(unzipSync(bytes)[`${name.replace(/\.zip$/, '')}/src/two.h`])).toBe(
      '#define TWO 2',
    );
  });
});

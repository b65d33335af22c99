import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Workbench } from './testing/browser.ts';
import { expectAccessible, textOf, usePages, valueOf } from './testing/page.ts';
import { sweep, thorough } from './testing/thorough.ts';

const open = usePages();
const SCALE = `kernel void scale(global const float *in, global float *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 2 * in[i];
}`;

const CUDA_SCALE = SCALE.replace('kernel', '__global__')
  .replaceAll('global ', '')
  .replace('get_global_id(0)', 'blockIdx.x * blockDim.x + threadIdx.x');

async function typeBeforeLastParameter({ code, page }, typed) {
  await code.locator('.monaco-editor').click();
  for (const key of ['Control+Home', 'End', ...Array('int n) {'.length).fill('ArrowLeft')])
    await page.keyboard.press(key);
  await page.keyboard.insertText(typed);
}

test('the form follows the signature without losing what was typed', async () => {
  const bench = await open();
  await bench.pasteCode(CUDA_SCALE);
  await bench.field('Fill of in').fill('100 + i');
  await bench.field('Expected values of out').fill('2 * in[i]');

  await typeBeforeLastParameter(bench, 'float bias, ');
  await bench.field('Value of bias').fill('0.125');
  await bench.pasteCode(CUDA_SCALE);
  await bench.field('Value of bias').waitFor({ state: 'detached' });
  await typeBeforeLastParameter(bench, 'float bias, ');
  await valueOf(bench.field('Value of bias')).toBe('0.125');

  expect(await bench.run()).toBe('ok');
  await textOf(bench.result).toMatch(/out is as expected.* 0 100 200 1 101 202/);
  await bench.button('JSON').click();
  await textOf(bench.launch).toContain('"fill": "100 + i"');
});

thorough("an earlier launch's defines do not break a pasted kernel", async () => {
  const bench = await open();
  await bench.openExample('CUDA Multiply matrices in tiles');
  await bench.pasteCode('__global__ void mine(int *out) { const int TILE = 4; out[0] = TILE; }');
  expect(await bench.run()).toBe('ok');
});

test('a renamed buffer stays bound, and a name that is taken is refused', async () => {
  const bench = await open();
  await bench.field('Name of buffer x').fill('input');
  await bench.page.keyboard.press('Control+Enter');
  expect(await bench.outcome()).toBe('ok');
  await valueOf(bench.field('Expected values of out')).toBe('a * input[i] + y[i]');
  await bench.field('Name of buffer y').fill('out');
  await bench.page.keyboard.press('Enter');
  await valueOf(bench.field('Name of buffer y')).toBe('y');
});

test('work survives a reload, a broken launch included, and two tabs do not overwrite each other', async () => {
  const bench = await open();
  await bench.pasteCode(CUDA_SCALE);
  await bench.pasteLaunch('{ "steps": [');
  await bench.page.reload();
  expect(await bench.codeText()).toBe(CUDA_SCALE);
  await textOf(bench.launch).toMatch(/"steps": \[.*not valid JSON/);
  expect(await bench.run()).toBe('launch-error');

  const other = await new Workbench(await bench.page.context().newPage()).open(bench.page.url());
  await other.pasteCode('// second tab');
  await other.page.reload();
  await bench.page.bringToFront();
  await bench.pasteCode('// first tab');
  await bench.page.reload();
  expect(await bench.codeText()).toBe('// first tab');
  await other.page.reload();
  expect(await other.codeText()).toBe('// second tab');
});

test('a stored draft of version 1 opens whole', async () => {
  const draft = readFileSync(new URL('fixtures/draft-v1.json', import.meta.url), 'utf8');
  const store = (page) =>
    page.addInitScript(`localStorage.setItem('lanewise.draft.old', ${JSON.stringify(draft)})`);
  const bench = await open({ before: store });
  expect(await bench.run()).toBe('ok');
  await textOf(bench.result).toMatch(/out is as expected.* 0 42/);
});

thorough('opening an example keeps the draft', async () => {
  const bench = await open();
  await bench.pasteCode(SCALE);
  await bench.field('Fill of in').waitFor();
  await bench.openExample('WGSL Running totals');
  await textOf(bench.code).toContain('scan.wgsl');
  await bench.openExample('drafts scale');
  expect(await bench.codeText()).toBe(SCALE);
});

thorough('a header is added as a file, and a bad name is refused', async () => {
  const bench = await open();
  await bench.pasteCode(`#include "two.h"\n${SCALE.replace('2 *', 'TWO *')}`);
  await bench.button('Add a file').click();
  await bench.field('File name').fill('../two.h');
  await textOf(bench.page.getByRole('dialog')).toContain('through ".."');
  await bench.field('File name').fill('two.h');
  await bench.page.keyboard.press('Enter');
  await bench.pasteCode('#define TWO 2');
  expect(await bench.run()).toBe('ok');
});

thorough('files from the disk open in any encoding', async () => {
  const bench = await open();
  const chooser = bench.page.waitForEvent('filechooser');
  await bench.openExample('from this computer');
  const buffer = Buffer.from(`\uFEFF// größer\r\n${SCALE}`, 'utf16le');
  await (await chooser).setFiles({ name: 'mine.cl', mimeType: 'text/plain', buffer });
  await textOf(bench.code).toContain('mine.cl');
  expect(await bench.codeText()).toBe(`// größer\n${SCALE}`);
});

test('what came with a pasted tutorial is taken off, and the file is named after its kernel', async () => {
  const bench = await open.shared();
  await bench.pasteCode(`\`\`\`cuda\n%%writefile a.cu\n${CUDA_SCALE}\n\`\`\``);
  await bench.button('Keep only the code').click();
  await bench.button('Remove those lines').click();
  expect(await bench.run()).toBe('ok');
  await textOf(bench.result).toMatch(/ 0 0 0 1 1 2 2 2 4/);
  await bench.button('scale.cu').waitFor();
});

test('a pasted template asks for its instance, and gets a launch for it', async () => {
  const bench = await open.shared();
  await bench.pasteCode('template <int N> __global__ void set(int *a) { a[threadIdx.x] = N; }');
  await bench.page.getByLabel('Which instance?').fill('set<77>');
  await bench.button('Run this instance').click();
  await textOf(bench.result).toMatch(/Finished.* 0 77 1 77/);
  await bench.button('Run this instance').waitFor({ state: 'detached' });
});

test('lines keep their numbers when a paste scrolls the editor and takes its scroll bar away', async () => {
  const bench = await open({ viewport: { width: 1366, height: 768 } });
  const lines = Array.from({ length: 27 }, (_, at) => `// line ${at + 2}`);
  await bench.pasteCode(['int main() {}', ...lines, ''].join('\n'));
  await bench.field('Arguments').waitFor();
  const topOf = async (text) => (await bench.code.getByText(text).boundingBox()).y;
  const offset = async () => Math.abs((await topOf(/line.20/)) - (await topOf(/^20$/)));
  await expect.poll(offset).toBeLessThan(11);
});

thorough('characters from slides get markers and a one-click fix', async () => {
  const bench = await open();
  await bench.pasteCode('kernel void k() {\n\u00a0 printf(“%d”, 3 – 1); // “kept”\n}');
  await expect.poll(() => bench.code.locator('.squiggly-error').count()).toBeGreaterThanOrEqual(4);
  await bench.button('Fix pasted characters').click();
  expect(await bench.codeText()).toBe('kernel void k() {\n  printf("%d", 3 - 1); // “kept”\n}');
  expect(await bench.run()).toBe('ok');
});

thorough.each([
  ['__global__ ', '__syncthr', '__syncthreads', 'Waits for every thread'],
  ['__kernel ', 'get_global_i', 'get_global_id', 'position in the whole grid'],
  ['@compute ', 'workgroupBarr', 'workgroupBarrier', 'Waits for the whole workgroup'],
])('after %s, built-ins complete and explain themselves', async (marker, start, name, about) => {
  const bench = await open();
  await bench.pasteCode(marker);
  await bench.page.keyboard.type(start, { delay: 30 });
  await textOf(bench.page.locator('.suggest-widget .focused')).toContain(name);
  await bench.page.keyboard.press('Tab');
  await bench.code.locator('.view-line').getByText(name).hover();
  await textOf(bench.page.locator('.monaco-hover:not(.hidden)')).toContain(about);
});

thorough('the command list reaches the device panel', async () => {
  const bench = await open();
  await bench.openExample('OpenCL Scale');
  await bench.page.keyboard.press('Control+K');
  await bench.page.getByRole('combobox', { name: 'Search' }).fill('show devices');
  await bench.page.keyboard.press('Enter');
  await textOf(bench.page.getByRole('dialog')).toMatch(
    /opencl:0 .*Driver .*Memory \d.*Double precision yes.*webgpu This browser/,
  );
});

const viewport = { width: 360, height: 740 };

sweep(
  [
    ['light', { colorScheme: 'light' }],
    ['dark phone', { colorScheme: 'dark', viewport }],
    ['dark', { colorScheme: 'dark' }],
    ['phone', { viewport }],
  ],
  (_, index) => index < 2,
)('the %s layout fits, and passes axe', async (_, options) => {
  const bench = await open(options);
  const audit = () => expectAccessible(bench.page);
  await audit();
  await bench.pasteCode((await bench.codeText()).replace('+ y[i]', '- y[i]'));
  expect(await bench.run()).toBe('mismatch');
  await audit();
  await bench.button('Commands').click();
  await audit();
});

// The build leaves parts of Monaco out, and these are the features that come nearest to them.
thorough('the editor hovers, completes, finds and has its menu', async () => {
  const bench = await open();
  const { page } = bench;
  await bench.code.getByText('threadIdx').hover();
  await textOf(page.locator('.monaco-hover:visible')).toContain('position in its block');
  await bench.code.getByText('threadIdx').first().click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Copy' }).waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+F');
  await page.keyboard.type('blockDim');
  await textOf(page.locator('.matchesCount')).toContain('of 1');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+End');
  await page.keyboard.type('__syncth');
  await page.locator('.suggest-widget.visible').waitFor();
  await page.keyboard.press('Tab');
  await textOf(bench.code).toContain('__syncthreads');
});

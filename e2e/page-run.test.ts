import { expect, test } from 'vitest';
import { findToolchain } from '../server/toolchain/toolchain.ts';
import { casesIn } from './testing/files.ts';
import { textOf, usePages } from './testing/page.ts';
import { startServer } from './testing/server.ts';
import { thorough } from './testing/thorough.ts';

const open = usePages();
const ENDLESS = 'kernel void spin(global int *out) { for (;;) atomic_inc(out); }';

async function openOnOpenCl() {
  const bench = await open();
  await bench.openExample('OpenCL Scale and add');
  return bench;
}

test('it opens on an example that Ctrl+Enter runs', async () => {
  const bench = await open.shared();
  await bench.code.locator('.monaco-editor').click();
  await bench.page.keyboard.press('Control+Enter');
  expect(await bench.outcome()).toBe('ok');
  await textOf(bench.result).toMatch(
    /out is as expected.*thread 2 wrote 4\.5.*compile.*upload.*(kernel|simulation).*download/,
  );
  expect(await bench.codeText()).toMatch(/\n}\n$/);
});

test('a result keeps its place through a quick run, but not its outcome', async () => {
  const bench = await openOnOpenCl();
  const { page } = bench;
  expect(await bench.run()).toBe('ok');
  const table = await bench.result.getByRole('table').elementHandle();
  // With the page's clock stopped, any run is a quick one.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const outcomesAtOnce = await bench.button('Run').evaluate(async (button) => {
    button.click();
    await Promise.resolve();
    return document.querySelectorAll('[data-outcome]').length;
  });
  expect([outcomesAtOnce, await bench.outcome()]).toEqual([0, 'ok']);
  expect(await table.evaluate((element) => element.isConnected)).toBe(true);
});

test.each([
  ['.cl', /^opencl/],
  ['.cu', /^(?:sim|cuda)/],
])('each %s case gives its expected result', async (extension, device) => {
  const bench = await open.shared();
  for (const { name, text, launch } of casesIn('e2e/cases', extension)) {
    await bench.pasteCode(text);
    if (launch) await bench.pasteLaunch(launch);
    expect(await bench.run(), name).toBe('ok');
    expect(await bench.page.locator('[data-outcome]').getAttribute('data-device')).toMatch(device);
    await textOf(bench.result).toMatch(
      launch ? /is as expected/ : /in f32 out f32 0 0 0 1 1 2 2 2 4/,
    );
  }
});

test.each([
  ['OpenCL', 'kernel void k(global int *a) {\n  a[0] = nope;\n}', 'k.cl:2:10'],
  ['CUDA', '__global__ void k(int *a) {\n  a[0] = nope;\n}', 'k.cu:2:10'],
  ['WGSL', '@compute @workgroup_size(1)\nfn k() { let é = nope; }', 'k.wgsl:2:18'],
])('%s errors are underlined where they are, and lead there', async (_, text, place) => {
  const bench = await open.shared();
  await bench.openExample('CUDA Scale and add');
  await bench.pasteCode(text);
  expect(await bench.run()).toBe('compile-error');
  await bench.button(place).click();
  const [squiggle, cursor] = ['.squiggly-error', '.cursor'].map((name) => bench.code.locator(name));
  await expect
    .poll(async () => Math.abs((await squiggle.boundingBox()).x - (await cursor.boundingBox()).x))
    .toBeLessThan(3);
  await bench.page.keyboard.type('!');
  expect(await bench.codeText()).toContain('= !nope');
});

test('a wrong result shows its pattern and leads to the element', async () => {
  const bench = await open.shared();
  await bench.openExample('OpenCL Scale and add');
  await bench.button('Form').click();
  await bench.field('Value of n').fill('3000080');
  await bench.field('Groups').fill('3000000 / 64');
  await bench.field('Threads').fill('64');
  expect(await bench.run()).toBe('mismatch');
  await textOf(bench.result).toContain('The last 80 elements were never written');
  await bench.button('out[3000000]').click();
  await textOf(bench.result.getByRole('table', { name: /Values/ })).toContain(
    '2999999 2999999 0.5 5999998.5 3000000 3000000 0.5 0 ',
  );
  expect(await bench.result.getByRole('row').count()).toBeLessThan(50);
});

thorough('a launch error leads to its field', async () => {
  const bench = await openOnOpenCl();
  await bench.field('Threads').fill('99999');
  expect(await bench.run()).toBe('launch-error');
  expect(await bench.field('Threads').getAttribute('aria-invalid')).toBe('true');
  await bench.button('steps[0].threads').click();
  await expect.poll(() => bench.page.evaluate('document.activeElement.ariaLabel')).toBe('Threads');
});

thorough('repeated timing gives a median and a spread', async () => {
  const bench = await openOnOpenCl();
  await bench.page.keyboard.press('Control+Shift+Enter');
  await textOf(bench.result).toMatch(/Median .* over 20 runs, after 2 warm-ups\. Half took/);
});

test('what a kernel prints stays text', async () => {
  const bench = await open.shared();
  await bench.pasteCode(
    'kernel void k() { if (get_global_id(0) == 0) printf("<img src=x onerror=alert(1)>\\n"); }',
  );
  expect(await bench.run()).toBe('ok');
  await textOf(bench.result).toContain('<img src=x onerror=alert(1)>');
});

test('Stop ends an endless loop, and the next run works', async () => {
  const bench = await open.shared();
  await bench.pasteCode(ENDLESS);
  await bench.button('Run').click();
  await textOf(bench.result).toContain('Running…');
  await bench.button('Stop').click();
  expect(await bench.outcome()).toBe('cancelled');
  await bench.pasteCode(ENDLESS.replace('for (;;)', ''));
  expect(await bench.run()).toBe('ok');
});

test('the simulator runs in the page, shows its progress, stops, and needs the server only to compile', async () => {
  const sent = [];
  const watch = (page) =>
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload))),
    );
  const bench = await open({ before: watch });
  await bench.field('Device').selectOption('sim');
  await bench.field('Groups').fill('2000000000');
  await bench.button('Run').click();
  await textOf(bench.result).toMatch(/Simulating… about \d+ s left.*thread 2 wrote 4\.5/);
  await bench.button('Stop').click();
  expect(await bench.outcome()).toBe('cancelled');
  await bench.field('Groups').fill('40');
  expect(await bench.run()).toBe('ok');
  await textOf(bench.result).toContain("of the simulator, not a GPU's");
  const runs = sent.filter(({ type }) => type === 'run');
  expect(new Set(runs.map(({ request }) => Object.keys(request).join()))).toEqual(
    new Set(['files,flags,emitPtx']),
  );
});

thorough('OpenCL and pasted PTX run on the simulator in the page', async () => {
  const bench = await open();
  const [{ text, launch }] = casesIn('e2e/cases', '.cl');
  await bench.pasteCode(text);
  await bench.pasteLaunch(launch);
  await bench.field('Device').selectOption('sim');
  expect(await bench.run()).toBe('ok');
  expect(await bench.page.locator('[data-outcome]').getAttribute('data-device')).toBe('sim');
  await bench.button('Compiled code').click();
  await textOf(bench.result).toMatch(/PTX from clang.*st\.global\.f32/);

  await bench.pasteCode(
    '// by hand\n.version 8.0\n.target sm_80\n.address_size 64\n.entry k() { trap; }',
  );
  expect(await bench.run()).toBe('fault');
  await textOf(bench.result).toMatch(/\.ptx:5/);
});

thorough(
  'compiled code is linked to its lines, and follows the architecture and the flags',
  async () => {
    const bench = await open();
    await bench.pasteCode(
      '__global__ void k(float *a) {\n  __shared__ float s[64];\n  s[threadIdx.x] = a[0] / a[1];\n  __syncthreads();\n  a[2] = s[3];\n}',
    );
    await bench.button('Compiled code').click();
    await textOf(bench.result).toMatch(
      /k \d+ registers, 256 bytes shared.*no spills.*\.target sm_80.*div\.rn\.f32.* 4 bar\.sync/,
    );
    expect(await bench.result.locator('.tint-4').innerText()).toContain('bar.sync');
    await bench.code.locator('.tint-4').waitFor();

    await bench.field('Architecture').selectOption('sm_90');
    await bench.field('Flags for the compiled code').fill('--use_fast_math');
    await textOf(bench.result).toMatch(/\.target sm_90.*div\.approx/);
    await bench.button('SASS').click();
    await textOf(bench.result).toMatch(
      findToolchain().nvdisasm ? /MUFU\.RCP.* 4 BAR\.SYNC/ : /needs nvdisasm/,
    );
  },
);

thorough(
  'a run that loses its server says so, and the page reconnects',
  async ({ onTestFinished }) => {
    let server = await startServer();
    onTestFinished(() => server.stop());
    const bench = await open({ url: server.url });
    await bench.pasteCode(ENDLESS);
    await bench.button('Run').click();
    await textOf(bench.result).toContain('Running…');
    await server.stop('SIGKILL');
    expect(await bench.outcome()).toBe('host-error');
    await textOf(bench.page.getByLabel('Notices')).toContain('Reconnecting');

    server = await startServer(['--port', String(server.port)]);
    await textOf(bench.page.getByLabel('Notices')).toBe('');
    await bench.pasteCode(ENDLESS.replace('for (;;)', ''));
    expect(await bench.run()).toBe('ok');
  },
);

thorough(
  'a token is asked for, or taken from the address and then hidden',
  async ({ onTestFinished }) => {
    const server = await startServer(['--token', 'open sesame']);
    onTestFinished(() => server.stop());
    const stranger = await open({ url: server.url });
    await stranger.field('Access token').fill('open sesame');
    await stranger.button('Connect').click();
    await textOf(stranger.page.getByLabel('Notices')).toBe('');
    expect(await stranger.run()).toBe('ok');

    const invited = await open({ url: server.printedUrl });
    expect(await invited.run()).toBe('ok');
    expect(invited.page.url()).toBe(`${server.url}/`);
  },
);

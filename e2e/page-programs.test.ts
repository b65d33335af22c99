import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { expectAccessible, textOf, usePages, valueOf } from './testing/page.ts';
import { programsIn } from './testing/programs.ts';
import { thorough } from './testing/thorough.ts';

const open = usePages();
const CASES = programsIn('e2e/cases/programs');

/** Every request that the shared page has sent. */
const sent = [];
const before = (page) =>
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload).request)),
  );

const ECHO = `#include <stdio.h>
int main(int argc, char **argv) {
  char name[40];
  scanf("%39s", name);
  printf("%s has %d: [%s] [%s]\\n", name, argc, argv[1], argv[2]);
  fputs("P3 1 1 255 10 20 30", fopen("dot.ppm", "w"));
  fputs("<b>noted</b>", fopen("notes.txt", "w"));
  return STATUS;
}`;

const region = ({ page }, name) => page.getByRole('region', { name });

async function downloadOn({ page }, action) {
  const [file] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFileSync(await file.path());
}

test.each(CASES)(
  'the case $name gives its expected result',
  async ({ playground, prints, finds }) => {
    const bench = await open.shared({ before });
    await bench.pasteCode(playground.files[0].text);
    const outcome = await bench.run();
    if (finds.length === 0) expect(outcome).toBe('ok');
    for (const text of prints) await textOf(region(bench, 'Console')).toContain(text);
    for (const { line } of finds) {
      await textOf(bench.result).toContain(`main.cu:${line}`);
      await bench.code.locator('.squiggly-error, .squiggly-warning').first().waitFor();
    }
    expect(prints.length + finds.length).toBeGreaterThan(0);
  },
);

test('the timeline leads to the source, and to the buffers of a launch', async () => {
  const bench = await open.shared({ before });
  const { text } = CASES.find(({ name }) => name === 'add.cu').playground.files[0];
  await bench.pasteCode(text);
  expect(await bench.run()).toBe('ok');
  const timeline = region(bench, 'Timeline');
  await textOf(timeline).toMatch(/not a GPU's.*default stream.*cudaMalloc.*cudaMemcpy.*add/);
  const line = text.split('\n').findIndex((each) => each.includes('<<<')) + 1;
  await timeline.getByRole('button', { name: `main.cu:${line}` }).click();
  await textOf(bench.code.locator('.active-line-number')).toBe(String(line));

  await bench.button('Show its buffers').click();
  await textOf(region(bench, 'Buffers')).toMatch(/^Buffers a b c f32, 50,000.* 4 4 1 5 /);
  await textOf(bench.result).toContain('After launch 1, of add');
  await expectAccessible(bench.page, '[aria-label=Result]');
});

test('a program takes its input, and its result is kept whole in a link', async () => {
  const bench = await open.shared({ before });
  await bench.pasteCode(ECHO);
  await textOf(bench.code).toMatch(/^main\.c /);
  await bench.field('Arguments').fill(`"two words" it\\'s`);
  await bench.field('Standard input').fill('Ada');

  // Nobody has pressed Run, and the edits so far have cost the server one build.
  await bench.code.locator('.squiggly-error').waitFor();
  expect(sent.filter((request) => request?.files[0].name === 'main.c')).toMatchObject([
    { compileOnly: true },
  ]);

  await bench.field('Compiler flags').fill('-D "STATUS=(1+2)"');
  expect(await bench.run()).toBe('exit');
  const whole = /Ada has 3: \[two words\] \[it's\].*Exit status 3.*dot\.ppm/;
  await textOf(bench.result).toMatch(whole);
  const files = region(bench, 'Written files');
  const pixel = (canvas) => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data];
  expect(await files.locator('canvas').evaluate(pixel)).toEqual([10, 20, 30, 255]);
  await bench.field('File to show').selectOption('notes.txt');
  await textOf(files).toContain('<b>noted</b>');
  const notes = await downloadOn(bench, () => bench.button('Download notes.txt').click());
  expect(String(notes)).toBe('<b>noted</b>');

  await bench.button('Share').click();
  await valueOf(bench.field('Link')).toMatch(/\/k\//);
  const url = await bench.field('Link').inputValue();
  await bench.button('Close').click();
  await bench.field('Standard input').fill('Grace');
  await textOf(region(bench, 'About')).toContain('your fork');
  await textOf(bench.result).toContain('edited since');

  const reader = await open({ url: url.replace('/k/', '/embed/') });
  await textOf(reader.result).toMatch(whole);
  await reader.button('Run').click();
  await textOf(reader.result).toContain('an embed may not use');
  const { argv, stdin, flags } = await (await fetch(url.replace('/k/', '/api/links/'))).json();
  expect([argv, stdin, flags]).toEqual([['two words', "it's"], 'Ada', ['-D', 'STATUS=(1+2)']]);
});

thorough('input survives a reload and a link, and is in the export', async () => {
  const bench = await open();
  await bench.pasteCode(ECHO);
  const typed = {
    Arguments: "'a b' c",
    'Standard input': 'Ada',
    'Compiler flags': "'-DSTATUS=(0)'",
  };
  const expectTyped = async () => {
    for (const [label, text] of Object.entries(typed)) await valueOf(bench.field(label)).toBe(text);
  };
  for (const [label, text] of Object.entries(typed)) await bench.field(label).fill(text);
  await bench.page.reload();
  await expectTyped();
  await bench.button('Share').click();
  await valueOf(bench.field('Link')).toMatch(/\/k\//);
  await bench.open(await bench.field('Link').inputValue());
  await expectTyped();
  await textOf(region(bench, 'About')).not.toContain('fork');

  await bench.button('Commands').click();
  const archive = await downloadOn(bench, () =>
    bench.page.getByRole('option', { name: /Export the program/ }).click(),
  );
  expect(strFromU8(unzipSync(archive)['main/run.sh'])).toContain("| ./program 'a b' c");
});

thorough(
  'an OpenCL host program opens with its kernel, and is offered only real drivers',
  async () => {
    const bench = await open();
    const { playground, prints } = programsIn('e2e/programs').find(
      ({ name }) => name === 'opencl-matvec',
    );
    const chooser = bench.page.waitForEvent('filechooser');
    await bench.openExample('from this computer');
    const chosen = playground.files.map(({ name, text }) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    }));
    await (await chooser).setFiles(chosen.toReversed());
    await textOf(bench.code).toMatch(/^main\.c matvec\.cl OpenCL program/);
    await textOf(bench.field('Device')).not.toContain('Simulator');
    expect(await bench.run()).toBe('ok');
    await textOf(bench.result).toContain(prints[0]);

    await bench.pasteCode('__global__ void k(int *out) { *out = 7; }');
    await bench.field('Fill of out').waitFor();
  },
);

thorough('output streams, and a long timeline draws only what is in view', async () => {
  const bench = await open({ viewport: { width: 375, height: 700 }, colorScheme: 'dark' });
  await bench.pasteCode(`#include <cstdio>
    #include <unistd.h>
    __global__ void k() {}
    int main(int argc, char **) {
      puts("started");
      if (argc == 1) pause();
      for (int i = 0; i < 5000; i++) { k<<<1, 1>>>(); cudaDeviceSynchronize(); }
    }`);
  await bench.button('Run').click();
  await textOf(region(bench, 'Console')).toContain('started');
  await bench.button('Stop').click();
  await bench.page.getByRole('tab', { name: 'Input' }).click();
  await bench.field('Arguments').fill('go');
  expect(await bench.run()).toBe('ok');
  const calls = bench.page.getByRole('listbox', { name: 'Calls' });
  await calls.press('End');
  const last = calls.getByRole('option', { selected: true });
  await expect.poll(() => last.getAttribute('aria-posinset')).toBe('5000');
  await textOf(bench.result).toContain('5,000 more calls did not fit');
  expect(await calls.getByRole('option').count()).toBeLessThan(20);
  await expectAccessible(bench.page);
});

import { expect, test } from 'vitest';
import { isFirstVersion, PROGRAMS_DIR, readExamples } from '../scripts/examples.ts';
import { expectAccessible, textOf, usePages, valueOf } from './testing/page.ts';
import { thorough } from './testing/thorough.ts';

const open = usePages();
const EXAMPLES = [...readExamples(), ...readExamples(PROGRAMS_DIR)];
const MINE = '__global__ void mine(int *out) { out[0] = 7; }';

async function openGallery({ page }) {
  await page.keyboard.press('Control+E');
  const gallery = page.getByRole('dialog', { name: 'Gallery' });
  const search = gallery.getByRole('searchbox');
  await search.waitFor();
  return { gallery, search, cards: gallery.getByRole('link') };
}

const visit = (bench, query) => bench.open(new URL(query, bench.page.url()).href);

test('none of it is in the first load, and every card has its thumbnail', async () => {
  const bodies = [];
  const before = (page) =>
    page.on('response', (response) => bodies.push(response.text().catch(() => '')));
  const hasExamples = async () => (await Promise.all(bodies)).join().includes('Bitonic sort');
  const bench = await open({ before, viewport: { width: 1400, height: 3400 } });
  expect(await hasExamples()).toBe(false);

  const { cards } = await openGallery(bench);
  expect(await hasExamples()).toBe(true);
  expect(await cards.locator('strong').allInnerTexts()).toEqual(
    EXAMPLES.filter(isFirstVersion).map(({ title }) => title),
  );
  const blank = () =>
    cards.evaluateAll((all) =>
      all
        .filter(
          (card) =>
            !card.querySelector('img')?.naturalWidth && !card.querySelector('.text')?.textContent,
        )
        .map((card) => card.href),
    );
  await expect.poll(blank).toEqual([]);
});

test('the keyboard finds an example, and the work that was open is kept', async () => {
  const bench = await open();
  const { keyboard } = bench.page;
  await bench.pasteCode(MINE);
  const { gallery, search } = await openGallery(bench);
  const focused = gallery.locator('a:focus');

  await keyboard.press('Tab');
  await keyboard.press('ArrowRight');
  await keyboard.press('Tab');
  await textOf(focused).toContain('Hello, threads');
  await keyboard.press('ArrowRight');
  await textOf(focused).toContain('Add two vectors');
  const above = await focused.boundingBox();
  await keyboard.press('ArrowDown');
  const below = await focused.boundingBox();
  expect([below.x, below.y > above.y]).toEqual([above.x, true]);

  await keyboard.type('histog');
  await valueOf(search).toBe('histog');
  await keyboard.press('Enter');
  await textOf(bench.code).toContain('histogram.cl');
  expect(await bench.run()).toBe('ok');

  await bench.openExample('drafts mine');
  expect(await bench.codeText()).toBe(MINE);
});

thorough('work that the browser cannot store is not left without asking', async () => {
  const full = `Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }`;
  const bench = await open({ before: (page) => page.addInitScript(full) });
  await bench.pasteCode(MINE);
  for (const [answer, file] of [
    ['dismiss', 'mine.cu'],
    ['accept', 'hello.cu'],
  ]) {
    const asked = bench.page.waitForEvent('dialog').then((dialog) => dialog[answer]());
    await (await openGallery(bench)).cards.first().click();
    await asked;
    await textOf(bench.code).toContain(file);
  }
});

thorough('an address opens an example, which a reload keeps until it is edited', async () => {
  const bench = await open();
  await visit(bench, '/?example=life.wgsl');
  await textOf(bench.code).toContain('life.wgsl');
  expect(await bench.run()).toBe('ok');
  await bench.page.reload();
  await textOf(bench.code).toContain('life.wgsl');

  await bench.pasteCode('// mine');
  await bench.page.reload();
  expect(await bench.codeText()).toBe('// mine');

  await visit(bench, '/?example=mandlebrot.cu');
  await textOf(bench.page.getByRole('complementary', { name: 'Notices' })).toMatch(
    /no example called mandlebrot\.cu\. Did you mean mandelbrot\.cu/,
  );
  expect(await bench.codeText()).toBe('// mine');
});

thorough('an example brings its data file, which a draft of it keeps', async () => {
  const bench = await open();
  await visit(bench, '/?example=magnify.wgsl');
  await textOf(bench.code).toContain('magnify.wgsl');
  await bench.pasteCode(`// Mine.\n${await bench.codeText()}`);
  expect(await bench.run()).toBe('ok');
  await bench.page.reload();
  await textOf(bench.code).toContain('// Mine.');
  expect(await bench.run()).toBe('ok');
});

thorough.each([
  ['dark', { colorScheme: 'dark' }],
  ['phone', { viewport: { width: 360, height: 740 } }],
])('the %s gallery fits, and passes axe', async (_, options) => {
  const bench = await open(options);
  const { gallery, cards } = await openGallery(bench);
  await expectAccessible(bench.page, '[role=dialog]');
  const spill = (shelves) => shelves.scrollWidth - shelves.clientWidth;
  expect(await gallery.locator('.shelves').evaluate(spill)).toBe(0);

  await cards.filter({ hasText: 'Tensor cores' }).click();
  await textOf(bench.code).toContain('tensor-cores.cu');
});

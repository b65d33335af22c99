import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../server/paths.ts';
import { casesIn } from './files.ts';

/**
 * Walks that reach every screen of the page, at any width. Each takes `{ bench, url, look, another }`,
 * calls `look(name, bench?)` at each screen, and gets a second person's page from `another()`.
 */

const race = casesIn('e2e/cases/checks', '.cu').find(({ name }) => name === 'reverse.cu');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const region = ({ page }, name) => page.getByRole('region', { name, exact: true });
const dialogOf = ({ page }) => page.getByRole('dialog');

/** A phone shows one pane at a time. */
async function showPane({ page }, name) {
  const tab = page.getByRole('tab', { name });
  if (await tab.count()) await tab.click();
}

async function command(bench, label) {
  await bench.page.keyboard.press('Control+K');
  await bench.page.getByRole('combobox', { name: 'Search' }).fill(label);
  await dialogOf(bench)
    .getByRole('option', { name: new RegExp(`^${label}`) })
    .first()
    .click();
}

/** Looks at the dialog that `open` brings, and checks that Escape gives the focus back. */
async function visitDialog({ bench, look }, name, open, ready?) {
  const opener = bench.button('Commands');
  await opener.focus();
  await (typeof open === 'string' ? command(bench, open) : open());
  await (ready ?? dialogOf(bench)).waitFor();
  await look(name, bench);
  await bench.page.keyboard.press('Escape');
  await dialogOf(bench).waitFor({ state: 'detached' });
  await expect
    .poll(() => opener.evaluate((button) => button.matches(':focus')), {
      message: `focus after ${name}`,
    })
    .toBe(true);
}

async function openExample(bench, file) {
  await bench.openExample(file);
  await bench.code.getByText(file, { exact: true }).waitFor();
}

async function newcomer(tour) {
  const { bench, url, look } = tour;
  const dialog = dialogOf(bench);
  await bench.open(url);
  await look('first visit');
  await bench.run();
  await look('result');
  await showPane(bench, 'Launch');
  await bench.launch.getByText('Defines, tolerances').click();
  await look('launch form');
  await bench.button('JSON').click();
  await bench.launch.locator('.view-lines').waitFor();
  await look('launch as JSON');
  await bench.button('Form').click();
  await command(bench, 'Show the compiled code');
  await bench.result.getByText('.entry').first().waitFor();
  await look('compiled code');
  await visitDialog(tour, 'commands', () => bench.page.keyboard.press('Enter'));
  await visitDialog(
    tour,
    'open',
    'Open an example',
    dialog.getByRole('option', { name: /Multiply/ }).first(),
  );
  await visitDialog(tour, 'devices', 'Show devices');
  await visitDialog(tour, 'file name', 'Add a file');
  await visitDialog(tour, 'export', 'Export as', dialog.getByText('#include').first());

  await showPane(bench, 'Code');
  await bench.pasteCode(read('e2e/cases/programs/add.cu').replace(';', ''));
  await bench.run();
  await look('compile error');
  await showPane(bench, 'Code');
  await bench.pasteCode(read('e2e/cases/programs/add.cu'));
  await bench.run();
  await region(bench, 'Timeline').waitFor();
  await look('program');
  await showPane(bench, 'Input');
  await look('program input');
}

async function pictures(tour) {
  const { bench, url, look } = tour;
  await bench.open(url);
  await visitDialog(tour, 'gallery', 'Browse the gallery', dialogOf(bench).locator('img').first());
  await openExample(bench, 'heat.cu');
  await bench.run();
  await bench.result.getByRole('application').waitFor();
  await look('animation');
  for (const view of ['Line plot', 'Histogram', 'Points']) {
    await bench.button(view).click();
    await look(view.toLowerCase());
  }
  await openExample(bench, 'magnify.cl');
  await bench.code.getByRole('button', { name: /^\w+\.png$/ }).click();
  await look('data file');
  await bench.run();
  await look('image');
}

async function engineer(tour) {
  const { bench, url, look } = tour;
  const { page } = bench;
  const dialog = dialogOf(bench);
  const body = JSON.stringify({
    files: [{ name: race.name, text: race.text }],
    launch: race.launch,
  });
  await bench.open((await (await fetch(`${url}/api/links`, { method: 'POST', body })).json()).url);
  await bench.pasteCode(`${race.text}// mine\n`);
  await bench.button('Check').click();
  await bench.button('Go there').first().waitFor();
  await look('findings');
  await visitDialog(
    tour,
    'manual',
    () => bench.button('More about this').first().dispatchEvent('click'),
    dialog.getByRole('document'),
  );
  await visitDialog(tour, 'share', 'Share', dialog.getByText('it never changes'));
  await visitDialog(
    tour,
    'QR code',
    async () => {
      await command(bench, 'Share');
      await bench.button('QR code').click();
    },
    dialog.getByRole('img', { name: /QR/ }),
  );
  const link = page.url();
  await visitDialog(tour, 'changes', 'Show the changes', dialog.locator('ins').first());
  await bench.button('Go there').first().click();
  await page.locator('[data-line]').waitFor();
  await look('debugger');
  for (const [pane, name] of [
    ['Threads', 'debugger threads'],
    ['Values', 'debugger values'],
  ]) {
    if (!(await page.getByRole('tab', { name: pane }).count())) continue;
    await showPane(bench, pane);
    await look(name);
  }
  await bench.button('Profile').click();
  await region(bench, 'Profile').waitFor();
  await look('profile');

  await page.goto(link);
  await visitDialog(tour, 'environment', "Show the author's", dialog.getByText('Compiler'));
  await page.goto(link.replace('/k/', '/embed/'));
  await bench.button('Run').waitFor();
  await look('embed');
  await page.route('**/assets/start-*.js', () => undefined);
  await page.goto(link, { waitUntil: 'commit' });
  await page.locator('[data-preview]').waitFor();
  await look('preview');
  await page.unrouteAll();
  await page.goto(`${url}/#k=2.x`);
  await page.locator('[data-link-problem]').waitFor();
  await look('broken link');
}

async function devices(tour) {
  const { bench, url, look } = tour;
  const dialog = dialogOf(bench);
  await bench.open(url);
  await openExample(bench, 'add.cl');
  await bench.run();
  await visitDialog(tour, 'compare', 'Compare devices', bench.button('Compare again'));
  await visitDialog(
    tour,
    'sweep',
    async () => {
      await command(bench, 'Sweep a constant');
      await bench.field('Values').fill('32, 64');
      await dialog.getByRole('button', { name: 'Sweep' }).click();
    },
    bench.button(/^Use \d/),
  );
  await bench.button('Pin').click();
  await bench.run();
  await region(bench, 'Comparison').waitFor();
  await look('pinned');
  await visitDialog(tour, 'new exercise', 'Make an exercise', bench.field('Title'));
  await bench.page.goto(`${url}/operator`);
  await bench.page.getByRole('main').getByText(/\w/).first().waitFor();
  await look('operator');
}

async function workshop(tour) {
  const { bench: teacher, url, look, another } = tour;
  await teacher.page.goto(`${url}/teach`);
  await teacher.field('I will open the exercises in turn').check();
  await look('new workshop');
  await teacher.button('Create the workshop').click();
  const code = await teacher.page.locator('[data-join-code]').innerText();
  await teacher.page.getByRole('img', { name: /QR code/ }).waitFor();
  await look('invitation');
  await teacher.button('Board').click();
  await look('empty board');

  const ada = await another();
  await ada.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await ada.page.goto(`${url}/join`);
  await ada.field('The code on the screen').fill(code);
  await look('join', ada);
  await ada.button('Continue').click();
  await ada.field('Your name').fill('Ada');
  await look('name', ada);
  await ada.button('Join').click();
  await ada.page.getByRole('button', { name: /^Show hint 1/ }).click();
  await look('lesson', ada);
  const solution = read('kernels/courses/intro/01-threads/solution.cu');
  await ada.run();
  await look('exercise result', ada);
  await ada.button('Submit').click();
  await ada.button('Run this case').waitFor();
  await look('failed', ada);
  await visitDialog({ bench: ada, look }, 'seat', 'Move to another laptop');
  await ada.button('Raise your hand').click();
  await look('hand', ada);
  await ada.button('Raise it').click();

  await region(teacher, 'Raised hands').getByRole('button', { name: 'Ada' }).waitFor();
  await look('board');
  await region(teacher, 'Raised hands').getByRole('button', { name: 'Ada' }).click();
  await region(teacher, 'Their code').locator('.view-lines').waitFor();
  await look('their code');
  await showPane(ada, 'Code');
  await ada.pasteCode(solution);
  await ada.button('Submit').click();
  await region(ada, 'Verdict')
    .getByText(/^Passed/)
    .waitFor();
  await look('passed', ada);
  await teacher.button('Projector').click();
  await look('projector');
  await teacher.button('Editor').click();
  await region(teacher, 'Lesson').or(teacher.code).first().waitFor({ state: 'attached' });
  await look('projected editor');
  await teacher.button('Projector').click();
  await teacher.button('Settings').click();
  await look('settings');
}

export const TOURS = { newcomer, pictures, engineer, devices, workshop };

export const LOOKS = {
  light: { colorScheme: 'light' },
  dark: { colorScheme: 'dark' },
  phone: { colorScheme: 'light', viewport: { width: 390, height: 800 } },
};

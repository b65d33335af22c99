import { expect, test } from 'vitest';
import { casesIn } from './testing/files.ts';
import { expectAccessible, textOf, usePages } from './testing/page.ts';
import { thorough } from './testing/thorough.ts';

const open = usePages();
const race = casesIn('e2e/cases/checks', '.cu').find(({ name }) => name === 'reverse.cu');

const region = ({ page }, name) => page.getByRole('region', { name, exact: true });
const stoppedAt = ({ page }, line) => page.locator(`[data-line="${line}"]`);

async function pasted(code) {
  const bench = await open.shared();
  await bench.pasteCode(code);
  await bench.pasteLaunch(race.launch);
  return bench;
}

async function sharedAddress(bench) {
  await bench.button('Share').click();
  const address = bench.page.getByRole('dialog').getByRole('textbox').first();
  await expect.poll(() => address.inputValue()).toMatch(/\/k\/.*\?at=/);
  return address.inputValue();
}

test('a race opens at each of its sides, from a link too, and steps back from there', async () => {
  const bench = await pasted(race.text);
  const { page } = bench;
  await bench.button('Check').click();
  await bench.button('Go there').first().click();
  const sides = page.getByRole('group', { name: 'Sides of the finding' });
  const variables = region(bench, 'Variables');

  const reader = sides.getByRole('button', { name: /reads tile/ });
  const [, thread, element] = /Thread (\d+)\s+reads tile\[(\d+)\]/.exec(await reader.innerText());
  expect(Number(thread) + Number(element)).toBe(127);
  await reader.click();
  await textOf(stoppedAt(bench, 5)).toContain(`Thread ${thread} of block 0`);
  await textOf(variables).toMatch(new RegExp(`\\bt ${thread} int`));

  await sides.getByRole('button', { name: /writes tile/ }).click();
  await textOf(stoppedAt(bench, 4)).toContain(`Thread ${element} of block 0`);
  await textOf(variables).toMatch(new RegExp(`\\bt ${element} int`));
  await expectAccessible(page);

  await page.goto(await sharedAddress(bench));
  await textOf(sides.getByRole('button', { pressed: true })).toContain('writes tile');
  await bench.button('Step back').click();
  await textOf(stoppedAt(bench, 3)).toContain(`Thread ${element} of block 0`);
  await textOf(variables).not.toMatch(new RegExp(`\\bt ${element} int`));
  await bench.button('Step over').click();
  await textOf(variables).toMatch(new RegExp(`\\bt ${element} int`));

  await bench.pasteCode(`${race.text}\n`);
  await variables.waitFor({ state: 'detached' });
});

test('a condition is marked while it is wrong, and a link opens where it stopped', async () => {
  const bench = await pasted(race.text);
  const { page } = bench;
  await bench.button('Debug').click();
  await stoppedAt(bench, 3).waitFor();
  await bench.code.locator('.view-line', { hasText: '127' }).click();
  await page.keyboard.press('Shift+F9');
  const condition = bench.field('Condition for line 5');
  await condition.fill('tt == 37');
  await textOf(region(bench, 'Breakpoints')).toMatch(/\btt\b/);
  await expect.poll(() => condition.getAttribute('aria-invalid')).toBe('true');
  await condition.fill('t == 37');
  await condition.press('Enter');
  await page.keyboard.press('F5');
  await textOf(stoppedAt(bench, 5)).toContain('Thread 37 of block 0');

  await page.goto(await sharedAddress(bench));
  await textOf(stoppedAt(bench, 5)).toContain('Thread 37 of block 0');
  expect(await condition.inputValue()).toBe('t == 37');
});

thorough('an endless loop is paused, and WGSL says why it cannot be debugged', async () => {
  const bench = await pasted(race.text.replace('tile[t] =', 'while (in[t] >= 0) tile[t] +='));
  await bench.button('Debug').click();
  await bench.button('Continue').click();
  await bench.button('Pause').click();
  await stoppedAt(bench, 4).waitFor();

  await bench.openExample('Empty WGSL');
  await bench.button('Debug').click({ force: true });
  await bench.page.getByText('WGSL runs on your GPU, which a browser cannot stop').waitFor();
});

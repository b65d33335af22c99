import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser, Workbench } from './browser.ts';
import { startServer } from './server.ts';

/** A browser and a server for one file's tests. A page that throws or logs an error fails its test. */
export function usePages() {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), startServer()]);
  });
  afterAll(() => Promise.all([browser.close(), server.stop()]));

  return async ({
    url = server.url,
    before = undefined,
    origins = [],
    mayLog = /^WebSocket/,
    ...options
  } = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1400, height: 900 },
      ...options,
    });
    const page = await context.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => {
      if (message.type() === 'error' && !mayLog.test(message.text())) errors.push(message.text());
    });
    page.on('request', (request) => {
      if (![new URL(url).origin, ...origins].includes(new URL(request.url()).origin))
        errors.push(`fetched ${request.url()}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    await before?.(page);
    return new Workbench(page).open(url);
  };
}

export function textOf(locator) {
  return expect.poll(async () => (await locator.innerText()).replace(/\s+/g, ' '));
}

export function valueOf(locator) {
  return expect.poll(() => locator.inputValue());
}

/** The page passes axe, and nothing sticks out sideways. */
export async function expectAccessible(page, within = 'html') {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'));
  const { violations } = await page.evaluate(`axe.run(${JSON.stringify(within)})`);
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
  ).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
}

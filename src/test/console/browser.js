// One server and one browser for all the tests, and each of which starts as a new user who has a token.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { startProxy } from './proxy.js';
import { QUERY_TOKEN, startService } from './service.js';

export const ENDLESS = 'SELECT sum(sin(a.lon * b.lat)) FROM obs a, obs b WHERE b.id < 100000';

export const service = await startService();
export const proxy = await startProxy(service.origin);
export const address = `${proxy.origin}/sql/`;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

after(async () => {
  await browser.close();
  proxy.stop();
  await service.stop();
});

const faults = [];
const context = await browser.newContext({ deviceScaleFactor: process.env.SCREENSHOTS ? 1.5 : 1, reducedMotion: 'reduce' });
context.setDefaultTimeout(30_000);
context.on('weberror', (failure) => faults.push(failure.error().stack));
context.on('console', (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()));
context.on('request', (request) => {
  const inside = `${request.url()}/`.startsWith(address) || /^blob:|favicon.ico$/.test(request.url());
  if (!inside) faults.push(`a request outside the base path: ${request.url()}`);
});

export let page = await context.newPage();

async function visit(url, token, forget) {
  await page.goto(`${address}console/icon.svg`);
  await page.evaluate(([value, all]) => {
    if (all) [localStorage, sessionStorage].forEach((storage) => storage.clear());
    if (value) sessionStorage.setItem('isinglass/sql/token', JSON.stringify(value));
  }, [token, forget]);
  await page.goto(url);
  if (token) await appears('#tables details');
}

/** Closes the tab, and opens another as `page`. */
export async function changeTab(url = address) {
  await page.close();
  page = await context.newPage();
  await visit(url, QUERY_TOKEN, false);
}

/** A test that also fails on an uncaught error, a breach of the page's policy, or a request that leaves the base path. */
export function consoleTest(name, body, { token = QUERY_TOKEN, colorScheme = 'light', viewport = { width: 1440, height: 860 } } = {}) {
  test(name, async () => {
    faults.length = 0;
    proxy.fault = null;
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await visit(address.slice(0, -1), token, true);
    await body();
    assert.deepEqual(faults, []);
  });
}

export const text = (selector) => page.locator(selector).innerText();
export const texts = (selector) => page.locator(selector).allTextContents();
export const appears = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const settled = () => appears('#run:enabled');
export const editorText = async () => (await texts('.cm-line')).join('\n');
export const openMenu = (id) => page.click(`[popovertarget=${id}]`);

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function start(sql, key = 'Control+Enter') {
  await page.fill('#sql', sql);
  await press(key);
}

export async function run(sql, key) {
  await start(sql, key);
  await settled();
}

export async function drag([left, top], [right, down]) {
  await page.mouse.move(left, top);
  await page.mouse.down();
  await page.mouse.move(left + right, top + down, { steps: 2 });
  await page.mouse.up();
}

/** Checks the page as it stands for accessibility and for sideways scrolling, and takes its picture if asked to. */
export async function inspect(name) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ['violations'] }));
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`)), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}

// The console as a user meets it. The tests share one page, and run in order.

import assert from 'node:assert/strict';
import { readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { ADMIN_TOKEN, QUERY_TOKEN, startService } from './service.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold';
const ENDLESS = 'SELECT sum(sin(a.lon * b.lat)) FROM obs a, obs b WHERE b.id < 100000';
const FAILS_LATE = 'SELECT id, 1 / (id - 90000) FROM (SELECT id FROM obs WHERE id < 95000 ORDER BY id LIMIT 95000)';

let service, browser, page;
const faults = [];

before(async () => {
  service = await startService();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  page = await browser.newPage({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: process.env.SCREENSHOTS ? 1.5 : 1 });
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => {
    const inside = `${request.url()}/`.startsWith(service.url) || request.url().startsWith('blob:');
    if (!inside) faults.push(`a request outside the base path: ${request.url()}`);
  });
  await page.goto(service.url.slice(0, -1));
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
  await browser?.close();
  await service?.stop();
});

const text = (selector) => page.locator(selector).innerText();
const texts = (selector) => page.locator(selector).allTextContents();
const appears = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const settled = () => appears('#run:enabled');

async function start(sql, key = 'Control+Enter') {
  await page.fill('#sql', sql);
  await page.keyboard.press(key);
}

async function run(sql, key) {
  await start(sql, key);
  await settled();
}

/** Checks the page as it stands for accessibility, and takes its picture if asked to. */
async function inspect(name) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`)), []);
}

test('asks for a token, refuses a wrong one, then lists tables and functions', async () => {
  await appears('#token-dialog[open]');
  await page.fill('#token', 'wrong');
  await Promise.all([page.waitForResponse(/tables$/), page.keyboard.press('Enter')]);
  await appears('#token-dialog[open]');
  await inspect('token');
  await page.fill('#token', QUERY_TOKEN);
  await page.keyboard.press('Enter');
  await appears('#tables', /2,880,000 rows · 288 files/);
  assert.match(await text('#tables'), /temperature\s+REAL/);
  assert.deepEqual(await texts('[data-name=example_add_one] .inside .badge'), ['bounds', 'propagate']);
});

test('the first example prunes, and its report is drawn', async () => {
  await page.click('#run');
  await settled();
  // Once more, for a picture without the costs of a first query.
  await page.click('#run');
  await settled();
  const [report] = await (await service.call('queries')).json();
  assert.equal(await text('#status'), `${report.rows} rows`);
  assert.match(await text('[aria-label=Scans]'), /6 of 288 files read\s+282 skipped/);
  assert.equal(await page.locator('.mosaic .read').count(), 6);
  assert.deepEqual(await texts('.predicate'), [report.hooks[0].predicate]);
  await inspect('light');
  await page.click('#theme');
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), 'dark');
  await inspect('dark');
  await page.click('#theme');
});

test('every example runs, with each offload decision at its operator', async () => {
  await page.selectOption('#offload', 'all');
  const [, ...titles] = await texts('#examples option');
  assert.ok(titles.length > 5);
  for (const label of titles) {
    await page.selectOption('#examples', { label });
    await page.click('#run');
    await settled();
    assert.match(await text('#status'), /^[1-9][\d,]* rows?$/, label);
    const [report] = await (await service.call('queries')).json();
    assert.equal(await page.locator('.plan').count(), 1, label);
    assert.equal(await page.locator('.plan .badge').count(), report.offload.length, label);
    if (label.includes('join')) await inspect('offload');
  }
  await page.selectOption('#offload', 'auto');
});

test('explain plans without running, and the options reach the server', async () => {
  await page.uncheck('#hooks');
  await run('SELECT count(*) FROM obs WHERE example_in_box(lon, lat, 2, 52, 8, 61)', 'Control+Shift+Enter');
  assert.equal(await text('#status'), 'Planned, not run');
  assert.match(await text('[aria-label=Scans]'), /288 of 288 files to read/);
  await page.check('#hooks');
});

test('numbers keep their digits, and NULL is told from text', async () => {
  await run(`SELECT 9223372036854775807 AS a, CAST('12345678901234567890.10' AS DECIMAL(30, 2)) AS b,
    ARRAY[9007199254740993] AS c, NULL AS d, 'NULL' AS e`);
  assert.deepEqual(await texts('[role=gridcell]'),
    ['9223372036854775807', '12345678901234567890.10', '[9007199254740993]', 'NULL', 'NULL']);
  assert.equal(await page.locator('[role=gridcell] .null').count(), 1);
});

test('markup stays text in cells, names, plans and errors', async () => {
  const noElements = async () => assert.equal(await page.locator('b, img[src=x]').count(), 0);
  const sql = `SELECT '${MARKUP}' AS "${MARKUP}"`;
  const file = await service.call('query?format=parquet', { method: 'POST', body: sql });
  await writeFile(join(service.state, 'demo', `${MARKUP}.parquet`), Buffer.from(await file.arrayBuffer()));
  await page.click('#refresh');
  await appears('#tables .insert code', MARKUP);
  await page.fill('#sql', 'SELECT * FROM ');
  await page.locator('#tables details', { hasText: MARKUP }).locator('.insert').first().click();
  await page.keyboard.press('Control+Enter');
  await settled();
  await page.click('[role=gridcell]');
  for (const place of ['[role=columnheader]', '[role=gridcell]', '#cell', '.plan', '#mirror']) {
    assert.ok((await text(place)).includes(MARKUP), place);
  }
  await noElements();
  await run(`SELECT "${MARKUP}" FROM obs`);
  assert.ok((await text('#problem')).includes(MARKUP));
  await noElements();
});

test('an error is marked where it is, until the text changes', async () => {
  await run("SELECT lat,\n\t'🌊🌊', lonn\nFROM obs");
  assert.match(await text('#problem'), /^VALIDATION at line 2, column 8/);
  assert.deepEqual(await texts('#mirror mark'), ['lonn']);
  await inspect('error');
  await page.keyboard.press('Delete');
  assert.equal(await page.locator('#mirror mark').count(), 0);
});

test('a large result says that it is cut, draws little, and follows the keys', async () => {
  await run('SELECT id, lon FROM obs WHERE id < 100000 ORDER BY id');
  assert.equal(await text('#status'), '100,000 rows');
  await run('SELECT * FROM obs WHERE id < 300000 ORDER BY id');
  assert.match(await text('#status'), /^Only the first 100,000 rows/);
  await page.focus('#grid');
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Home');
  assert.equal(await text('#cell code'), '99999');
  assert.equal(await text('[aria-selected=true]'), '99999');
  assert.ok(await page.locator('[role=row]').count() < 50);
  await inspect('large');
});

test('a late failure leaves no rows, and no download', async () => {
  await run(FAILS_LATE);
  assert.equal(await text('#status'), 'Failed');
  assert.match(await text('#problem'), /^ARITHMETIC.*were discarded/s);
  assert.equal(await page.locator('[role=gridcell]').count(), 0);
  const saved = [];
  page.on('download', (download) => saved.push(download));
  await page.click('#downloads [value=csv]');
  await settled();
  assert.match(await text('#problem'), /^ARITHMETIC/);
  await page.fill('#sql', 'SELECT id FROM obs WHERE id < 150000 ORDER BY id');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#downloads [value=csv]')]);
  assert.equal((await readFile(await download.path(), 'utf8')).trim().split('\n').length, 150_001);
  assert.equal(saved.length, 1);
  await settled();
});

test('a running query shows its progress, and Escape stops it on the server', async () => {
  await start(ENDLESS);
  await appears('#progress', /[1-9][\d,]* rows read/);
  assert.doesNotMatch(await text('#report'), /skipped/);
  await page.keyboard.press('Escape');
  await settled();
  assert.equal(await text('#status'), 'Cancelled');
  const [report] = await (await service.call('queries')).json();
  assert.deepEqual([report.sql, report.state], [ENDLESS, 'CANCELLED']);
});

test('a plugin is checked and installed, by the admin alone', async () => {
  const folder = join(service.state, 'plugins');
  const jars = await Promise.all((await readdir(folder)).filter((name) => name.endsWith('.jar'))
    .map((name) => readFile(join(folder, name))));
  await service.call('plugins/geo', { method: 'DELETE' });
  await page.click('#refresh');
  await page.locator('[data-name=geo_in_box]').first().waitFor({ state: 'detached' });
  const choose = (buffer) => page.setInputFiles('#jar', { name: 'geo.jar', mimeType: 'application/java-archive', buffer });
  const submit = async (name, outcome) => {
    await page.getByRole('button', { name, exact: true }).click();
    await appears('#upload-outcome', outcome);
  };
  await page.click('#open-plugins');
  await choose(Buffer.from('no jar'));
  await submit('Install', 'FORBIDDEN');
  await page.fill('#admin-token', ADMIN_TOKEN);
  await submit('Install', 'BAD_PLUGIN');
  await choose(jars.find((jar) => jar.includes('GeoPlugin')));
  await submit('Check only', 'Passed, not installed');
  assert.equal((await service.call('plugins/geo')).status, 404);
  await submit('Install', /^Installed geo/);
  await appears('[data-name=geo_in_box]');
  await inspect('plugin');
  await page.keyboard.press('Escape');
});

test('a phone needs no sideways scrolling', async () => {
  await page.setViewportSize({ width: 390, height: 844 });
  await run('SELECT * FROM obs LIMIT 50');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await inspect('phone');
});

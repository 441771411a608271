import assert from 'node:assert/strict';
import { readFile, readdir } from 'node:fs/promises';
import { test } from 'node:test';
import { appears, consoleTest, editorText, inspect, page, press, run, service, settled, start, text, texts } from '../browser.js';
import { ADMIN_TOKEN } from '../service.js';
import { source } from '../source.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold';

const column = (table, name) => page.locator(`[data-name=${table}] .insert`).filter({ has: page.getByText(name, { exact: true }) });

async function reloadAndOpen(name) {
  await page.click('#refresh');
  const entry = page.locator('#catalog details', { has: page.locator('summary').getByText(name, { exact: true }) });
  await entry.waitFor();
  if (await entry.getAttribute('open') === null) await entry.locator('summary').click();
  await entry.locator('.insert').first().waitFor();
  return entry;
}

test('every word of the parser is quoted, or else works as a name', async () => {
  const { quoted } = await source('sql/tokens.js');
  const folder = new URL('../../../main/java/dev/isinglass/sql/parser/', import.meta.url);
  const java = await Promise.all((await readdir(folder)).map((name) => readFile(new URL(name, folder), 'utf8')));
  const bare = [...new Set(java.join().match(/\b[A-Z][A-Z_]+\b/g))].map((word) => word.toLowerCase()).filter((word) => quoted(word) === word);
  assert.ok(bare.length > 50);
  const works = async (words) => {
    const selects = words.map((word) =>
      `(WITH "${word}" AS (SELECT 7 AS "${word}") SELECT ${word} FROM ${word} WHERE ${word} - 1 = 6 AND ${word}.${word} IN (${word}) GROUP BY ${word} ORDER BY ${word})`);
    const { rows } = await (await service.query(selects.join(' UNION ALL '))).json();
    return rows?.length === words.length && rows.every(([value]) => value === 7);
  };
  const refused = async (words) => {
    if (await works(words)) return [];
    return words.length === 1 ? words : [...await refused(words.slice(0, words.length >> 1)), ...await refused(words.slice(words.length >> 1))];
  };
  assert.deepEqual(await refused(bare), []);
});

consoleTest('clicked names are quoted and set apart, and a long table keeps its place', async () => {
  await service.store('wide.parquet', `SELECT ${Array.from({ length: 398 }, (_, n) => `${n} AS c${n}`)}, 1 AS "collate", 2 AS "Depth m"`);
  const wide = await reloadAndOpen('wide');
  await page.fill('#sql', 'SELECT');
  const place = () => page.evaluate(() => [scrollY, document.getElementById('catalog').scrollTop]);
  await column('wide', 'Depth m').scrollIntoViewIfNeeded();
  await column('wide', 'c397').click();
  const before = await place();
  assert.ok(before[1] > 5000);
  await column('wide', 'collate').click();
  await column('wide', 'Depth m').click();
  await Promise.all([page.waitForResponse(/tables\/wide/), page.dispatchEvent('#refresh', 'click')]);
  assert.deepEqual(await place(), before);
  await page.keyboard.type(' FROM');
  await wide.locator('.insert').first().press('Enter');
  assert.equal(await editorText(), 'SELECT c397, "collate", "Depth m" FROM wide');
  await press('Control+Enter');
  await settled();
  assert.deepEqual(await texts('[role=gridcell]'), ['397', '1', '2']);
}, { viewport: { width: 900, height: 700 } });

consoleTest('the filter finds columns, with their units, and built-in functions', async () => {
  await page.fill('#filter', 'SST');
  await appears('[data-name=surface] .insert', /sst.*degree_Celsius/);
  await page.locator('#filter-note').waitFor({ state: 'hidden' });
  assert.deepEqual(await texts('#tables code:visible'), ['surface', 'sst']);
  await page.fill('#filter', 'cbrt');
  await page.click('[data-name=cbrt] summary');
  assert.match(await text('[data-name=cbrt]'), /cube root/i);
  await page.fill('#filter', 'no such thing');
  await appears('#filter-note', /^Nothing matches.$/);
  await page.route('**/tables/surface?*', (route) => route.abort());
  await page.reload();
  await page.fill('#filter', 'sst');
  await appears('#filter-note', 'The columns of 1 table could not be read');
});

consoleTest('views are listed with their comments and their state, as soon as they are made', async () => {
  await service.store('sites.parquet', 'SELECT 1 AS site');
  for (const sql of [
    'CREATE VIEW warm AS SELECT * FROM obs WHERE temperature > 25',
    "COMMENT ON VIEW warm IS 'Warm water'",
    "COMMENT ON COLUMN warm.depth IS 'Below the surface'",
    'CREATE MATERIALIZED VIEW copied CLUSTER BY (site) AS SELECT * FROM sites',
  ]) {
    await run(sql);
    assert.deepEqual([await text('#status'), await page.isVisible('#open-downloads')], ['Done', false]);
  }
  await appears('#views [data-name=copied]');
  await service.store('sites.parquet', 'SELECT 1 AS site UNION ALL SELECT 2');
  assert.match(await (await reloadAndOpen('warm')).innerText(), /Warm water.*temperature > 25.*depth.*Below the surface/s);
  assert.match(await (await reloadAndOpen('copied')).innerText(), /materialized\s*stale.*Clustered by site/s);
  await inspect('views');

  await start('CREATE MATERIALIZED VIEW endless AS SELECT a.id FROM obs a, obs b WHERE b.id < 100000 AND sin(a.lon * b.lat) > 0.9999999');
  await appears('#progress', 'Building endless');
  await press('Escape');
  await appears('#status', 'Cancelled by you');
  await service.query('DROP MATERIALIZED VIEW copied');
  await service.query('DROP VIEW warm');
}, { token: ADMIN_TOKEN });

consoleTest('an index under way shows in the catalog, and beside the query that waits for it', async () => {
  // A real one is over too soon to be seen for certain.
  const table = await (await service.call('tables/platforms?files=0')).json();
  let indexing = { filesListed: 4000, filesToRead: 4000, filesRead: 1000, millis: 1 };
  await page.route('**/tables/platforms?*', (route) => route.fulfill({ json: { ...table, indexing } }));
  await page.route('**/queries/*', async (route) => route.fulfill({ json: { ...report, state: 'RUNNING', plan: null, scans: [] } }));
  await page.route('**/query', () => {});
  const { report } = await (await service.query('SELECT 1')).json();
  await page.click('[data-name=platforms] summary');
  await start('SELECT * FROM platforms');
  for (const place of ['[data-name=platforms]', '#progress']) await appears(place, 'Indexing platforms: 1,000 of 4,000 files');
  assert.equal(await page.getAttribute('#meter', 'value'), '0.25');
  indexing = null;
  await page.locator('[data-name=platforms] progress').waitFor({ state: 'detached' });
});

consoleTest('markup stays text in cells, names, plans, pictures and errors', async () => {
  await service.store(`${MARKUP}.parquet`, `SELECT '${MARKUP}' AS "${MARKUP}", 1 AS "${MARKUP}n"`);
  const entry = await reloadAndOpen(MARKUP);
  await page.fill('#sql', 'SELECT *, 2 AS two FROM');
  await entry.locator('.insert').first().click();
  await press('Control+Enter');
  await settled();
  await page.click('#cell-0-0');
  for (const place of ['.head', '#cell-0-0', '#cell', '.plan', '#sql']) assert.ok((await text(place)).includes(MARKUP), place);
  await page.click('#tabs [value=chart]');
  await appears('#chart .title', MARKUP);
  await page.selectOption('#chart-colour', { index: 1 });
  await appears('#chart-legend .key', MARKUP);
  assert.equal(await page.locator('b, img[src=x]').count(), 0);
  await run(`SELECT "${MARKUP}" FROM obs`);
  assert.ok((await text('#problem')).includes(MARKUP));
  assert.equal(await page.locator('b, img[src=x]').count(), 0);
});

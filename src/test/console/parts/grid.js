import assert from 'node:assert/strict';
import { appears, consoleTest, drag, inspect, page, press, run, text, texts } from '../browser.js';

const clipped = () => page.locator('[role=gridcell]')
  .evaluateAll((cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent));

consoleTest('a column widens for the numbers that come into view', async () => {
  await run(`SELECT CASE WHEN n < 200 THEN 0e0 ELSE n * 1.2345e-6 END AS x, CASE WHEN n < 200 THEN n ELSE 9223372036854775000 + n END AS id
    FROM generate_series(1, 300) n`);
  await page.locator('#grid').evaluate((grid) => grid.scrollTo(0, 28 * 198));
  await appears('#cell-200-0');
  assert.deepEqual(await texts('#cell-200-0, #cell-200-1'), ['2.481345E-4', '9223372036854775201']);
  assert.deepEqual(await clipped(), []);
});

consoleTest('a column is resized by pointer and by key, and never shows part of a number', async () => {
  await run('SELECT 1234567890.5e0 AS x, ARRAY[123456, 7890123, 456] AS xs');
  await appears('#cell-0-0');
  // In one step, since the heading is drawn again when its width is known.
  const { x, y } = await page.evaluate(() => document.querySelector('.handle').getBoundingClientRect().toJSON());
  await drag([x + 4, y + 10], [-50, 0]);
  assert.equal(await text('#cell-0-0'), '…');
  await page.locator('.handle').first().dblclick();
  assert.equal(await text('#cell-0-0'), '1.2345678905E9');
  await page.focus('#grid');
  await press('ArrowRight', 'Shift+ArrowLeft', 'Shift+ArrowLeft', 'Shift+ArrowLeft');
  assert.equal(await text('#cell-0-1'), '[123456,…');
  assert.equal(await text('#cell code'), '[123456,7890123,456]');
  assert.deepEqual(await clipped(), []);
});

consoleTest('numbers keep their digits, NULL is told from text, and hidden characters show', async () => {
  await run(`SELECT 9223372036854775807 AS a, CAST('12345678901234567890.10' AS DECIMAL(30, 2)) AS b,
    ARRAY[9007199254740993] AS c, NULL AS d, 'NULL' AS e`);
  assert.deepEqual(await texts('[role=gridcell]'), ['9223372036854775807', '12345678901234567890.10', '[9007199254740993]', 'NULL', 'NULL']);
  await page.click('#cell-0-3');
  assert.equal(await page.textContent('#cell'), 'dNULL: no value');
  await press('ArrowRight');
  assert.equal(await page.textContent('#cell'), 'e: text of 4 charactersNULL');

  await run(`SELECT 'a' || chr(8238) || 'b' || chr(7) || chr(9) || chr(13) || chr(10) AS "x\u200b"`);
  await page.click('#cell-0-0');
  assert.equal(await text('#cell-0-0'), 'aU+202EbU+0007⇥U+000D↵');
  assert.deepEqual(await texts('#cell .unseen'), ['U+200B', 'U+202E', 'U+0007', 'U+000D']);
  assert.deepEqual(await texts('[role=columnheader] .unseen, #sql .unseen'), ['U+200B', 'U+200B']);
  await inspect('unseen');
}, { colorScheme: 'dark' });

consoleTest('a large result says that it is cut, not cancelled; it draws little, and follows the keys', async () => {
  await run('SELECT n FROM generate_series(1, 100000) n');
  assert.equal(await text('#status'), '100,000 rows');
  await run('SELECT n, -n FROM generate_series(1, 1000000000) n');
  assert.equal(await text('#status'), 'Only the first 100,000 rows');
  assert.match(await text('[aria-label=Time]'), /stopped at the page’s limit/);
  assert.doesNotMatch(await text('body'), /cancelled/i);
  await page.focus('#grid');
  await press('Control+End', 'Home');
  assert.equal(await text('#cell code'), '100000');
  assert.equal(await text('[role=gridcell][aria-selected=true]'), '100000');
  assert.ok(await page.locator('[role=row]').count() < 50);
});

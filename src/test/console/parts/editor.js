import assert from 'node:assert/strict';
import { address, appears, changeTab, consoleTest, editorText, inspect, openMenu, page, press, run, service, text, texts } from '../browser.js';

consoleTest('an error is marked where it is, until the text changes', async () => {
  await run("SELECT lat,\n\t'🌊🌊', lonn\nFROM obs");
  assert.match(await text('#problem'), /^VALIDATION at line 2, column 8/);
  assert.deepEqual(await texts('#sql mark'), ['lonn']);
  await inspect('error');
  await press('Delete');
  await page.locator('#sql mark').waitFor({ state: 'detached' });
});

consoleTest('tables, columns and functions are completed; Enter and Escape keep their meanings', async () => {
  const complete = async (typed, offered) => {
    await page.keyboard.type(typed);
    await appears('.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li:first-child', offered);
    await press('Tab');
  };
  await page.fill('#sql', 'SELECT * FROM ');
  await complete('surf', 'surface');
  await complete(' s WHERE s.ss', /^sst.*degree_Celsius/);
  await complete(' > geo_dist', 'geo_distance_km');
  await page.keyboard.type('sqr');
  await appears('.cm-tooltip-autocomplete li', 'sqrt');
  await press('Enter');
  assert.equal(await editorText(), 'SELECT * FROM surface s WHERE s.sst > geo_distance_km(sqr\n');
  await press('Tab');
  assert.notEqual(await page.evaluate(() => document.activeElement.id), 'editor');
});

consoleTest('the text outlasts its tab, and only a choice among the examples replaces it', async () => {
  await page.fill('#sql', 'SELECT 42');
  await changeTab();
  await page.focus('[popovertarget=examples]');
  await press('ArrowDown', 'Enter');
  await appears('#examples :focus');
  await press('ArrowDown', 'ArrowDown');
  assert.equal(await editorText(), 'SELECT 42');
  await press('Enter');
  assert.match(await editorText(), /floor\(depth/);
  await press('Control+z');
  assert.equal(await editorText(), 'SELECT 42');
});

consoleTest('the history has each query with its outcome, and runs none', async () => {
  await run('SELECT 1 AS first');
  await run('SELECT nothing');
  await page.reload();
  await openMenu('history');
  assert.deepEqual((await texts('#history .entry')).map((entry) => entry.split(' · ')[0]), ['SELECT nothingFailed', 'SELECT 1 AS first1 row']);
  await inspect('history');
  await page.fill('#history-filter', 'FIRST');
  await press('ArrowDown', 'ArrowDown', 'Enter');
  assert.deepEqual([await editorText(), await text('#status')], ['SELECT 1 AS first', 'Nothing has run yet']);
  await openMenu('history');
  await page.click('#clear-history');
  assert.equal(await page.locator('#history .entry').count(), 0);
}, { colorScheme: 'dark', viewport: { width: 390, height: 844 } });

consoleTest('a link opens a query without running it, and keeps the text that it replaces', async () => {
  const sql = "SELECT '#a&b=%20+å'\n-- linked";
  await page.fill('#sql', sql);
  await openMenu('link');
  const link = await page.inputValue('#link-address');
  await page.fill('#sql', 'SELECT unsaved');
  await changeTab(link);
  assert.deepEqual([await editorText(), page.url()], [sql, address]);
  assert.notEqual((await service.lastReport())?.sql, sql);
  await openMenu('history');
  assert.match(await text('#history .entry'), /SELECT unsaved\s+Not run/);
});

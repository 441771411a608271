// Queries and downloads that go wrong, or are stopped.

import assert from 'node:assert/strict';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ENDLESS, appears, consoleTest, inspect, openMenu, page, press, proxy, run, service, settled, start, text, texts } from '../browser.js';
import { FAULTS } from '../proxy.js';

async function download(format) {
  await openMenu('downloads');
  await page.click(`#downloads [value=${format}]`);
  await settled();
}

async function saved(action) {
  const [file] = await Promise.all([page.waitForEvent('download'), action()]);
  await settled();
  return readFile(await file.path(), 'utf8');
}

consoleTest('a late failure leaves no rows', async () => {
  await run('SELECT n, 1 / (n - 90000) FROM generate_series(1, 95000) n');
  assert.equal(await text('#status'), 'Failed');
  assert.match(await text('#problem'), /^ARITHMETIC.*were discarded/s);
  assert.equal(await page.locator('[role=gridcell]').count(), 0);
  assert.ok(await page.isHidden('#open-downloads'));
});

consoleTest('a connection that breaks, a cut answer and a sign-in page are failures with a cause', async () => {
  for (const [fault, sql, cause] of [
    [FAULTS.breaks, 'SELECT n FROM generate_series(1, 1000000000) n', /^CONNECTION.*No whole answer.*The server stopped the query/s],
    [FAULTS.cuts, 'SELECT 1', /stops before its end/],
    [FAULTS.signsIn, 'SELECT 1', /text\/html.*sign in/],
    [FAULTS.refuses, 'SELECT 1', /^HTTP 502.*Bad Gateway/s],
  ]) {
    proxy.fault = fault;
    await run(sql);
    assert.equal(await text('#status'), 'Failed');
    assert.match(await text('#problem'), cause);
    assert.doesNotMatch(await text('body'), /cancelled/i);
    assert.equal(await page.locator('[role=gridcell]').count(), 0);
  }
  assert.equal(await text('#progress'), 'The server had finished the statement.');
});

consoleTest('a running query shows its progress, and says who cancelled it', async () => {
  await start(ENDLESS);
  await appears('#progress', /\d+% of obs · [1-9][\d,]* rows read/);
  assert.doesNotMatch(await text('#report'), /skipped/);
  await page.click('.plan summary');
  // An Escape that clears the filter, or closes a menu, is not for the query.
  await page.fill('#filter', 'obs');
  await press('Escape');
  await openMenu('examples');
  await press('Escape');
  await page.waitForResponse(/queries\/console/);
  const { id, state } = await service.lastReport();
  assert.deepEqual([state, await page.inputValue('#filter')], ['RUNNING', '']);
  await service.call(`queries/${id}`, { method: 'DELETE' });
  await settled();
  assert.equal(await text('#status'), 'Cancelled by admin');
  assert.equal(await page.locator('.plan details[open]').count(), 1);

  await start(ENDLESS);
  await appears('#progress', 'rows read');
  await press('Escape');
  await settled();
  assert.equal(await text('#status'), 'Cancelled by you');
  assert.equal((await service.lastReport()).error.cancelledBy, 'tester');
});

consoleTest('a download is of the result shown, which stays; guarded text is announced, and can be had unchanged', async () => {
  await run("SELECT * FROM (VALUES ('+4712345678', 'a\n\"b'), (NULL, '')) t(phone, note)");
  await page.fill('#sql', 'SELECT 2');
  assert.equal(await saved(() => download('csv')), `phone,note\r\n'+4712345678,"a\n""b"\r\n,""\r\n`);
  assert.match(await text('#notice'), /^Saved result.csv: 2 rows.*1 cell got a leading '/s);
  assert.equal((await texts('[role=gridcell]'))[0], '+4712345678');
  await inspect('download');
  assert.match(await saved(() => page.click('#notice button')), /\n\+4712345678,/);
  assert.doesNotMatch(await text('#notice'), /leading/);
  assert.ok(await page.isChecked('#formula-guard'), 'the next download is guarded again');
  for (const format of ['parquet', 'arrow', 'json']) assert.match(await saved(() => download(format)), /phone/);
});

consoleTest('no download is saved that is cut, fails late, or is a sign-in page', async () => {
  const files = [];
  page.on('download', (file) => files.push(file));
  await run('SELECT n FROM generate_series(1, 10) n');
  for (const format of ['csv', 'parquet', 'arrow', 'json']) {
    proxy.fault = FAULTS.cuts;
    await download(format);
    assert.match(await text('#notice'), /^Not saved.*cut short/s, format);
  }
  proxy.fault = FAULTS.signsIn;
  await download('csv');
  assert.match(await text('#notice'), /^Not saved.*text\/html/s);

  proxy.fault = null;
  await run('SELECT n, 1 / (n - 3000000) FROM generate_series(1, 3000000) n');
  await download('csv');
  assert.match(await text('#notice'), /^Not saved.*ARITHMETIC/s);
  assert.match(await text('#status'), /^Only the first/);
  assert.deepEqual(files, []);
});

consoleTest('a damaged file can be left out, and the result says so', async () => {
  const folder = join(service.state, 'demo', 'hurt');
  await mkdir(folder);
  try {
    await service.store('hurt/a.parquet', 'SELECT 1 AS n');
    await writeFile(join(folder, 'b.parquet'), 'PAR1 and no more');
    await run('SELECT n FROM hurt');
    assert.match(await text('#problem'), /^BAD_FILE/);
    await page.fill('#sql', 'SELECT 2 UNION SELECT 3');
    await page.click('#problem button');
    await appears('#status', '1 row, with files left out');
    assert.match(await text('[aria-label=Scans]'), /Left out hurt\/b.parquet/);
    assert.equal(await text('#changed-options'), 'skip damaged');
    assert.equal(await saved(() => download('csv')), 'n\r\n1\r\n');
    assert.match(await text('#notice'), /Files were left out/);
  } finally {
    await rm(folder, { recursive: true });
  }
});

import assert from 'node:assert/strict';
import { appears, consoleTest, inspect, openMenu, page, press, run, service, settled, text, texts } from '../browser.js';

const card = (title) => text(`#report [aria-label=${title}]`);

consoleTest('the first example prunes, and its report is drawn in both themes', async () => {
  await appears('#tables', /2,880,000 rows · 288 files/);
  await page.click('#run');
  await settled();
  const report = await service.lastReport();
  assert.equal(await text('#status'), `${report.rows} rows`);
  assert.match(await card('Scans'), /6 of 288 files read\s+282 skipped/);
  assert.equal(await page.locator('.mosaic .read').count(), 6);
  assert.deepEqual(await texts('.predicate'), [report.hooks[0].predicate]);
  assert.match(await card('Rules'), /ApplyHooks/);
  assert.ok(await page.isHidden('[aria-label=Cluster]'));
  assert.ok((await card('Time')).includes(`Not distributed: ${report.cluster.reason}`));
  await inspect('light');
  await page.click('#theme');
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), 'dark');
  await inspect('dark');
});

consoleTest('every example runs, with each offload decision at its operator', async () => {
  await openMenu('options');
  await page.selectOption('#offload', 'all');
  await press('Escape');
  const titles = await texts('#examples button');
  assert.ok(titles.length > 5);
  for (const title of titles) {
    await openMenu('examples');
    await page.getByRole('button', { name: title }).click();
    await press('Control+Enter');
    await settled();
    assert.match(await text('#status'), /^[1-9][\d,]* rows?$/, title);
    assert.equal(await page.locator('.plan').count(), 1, title);
    assert.equal(await page.locator('.plan .badge').count(), (await service.lastReport()).offload.length, title);
  }
});

consoleTest('explain plans without running, and the options reach the server', async () => {
  await openMenu('options');
  await page.uncheck('#hooks');
  await press('Escape');
  await run('SELECT count(*) FROM obs WHERE example_in_box(lon, lat, 2, 52, 8, 61)', 'Control+Shift+Enter');
  assert.deepEqual([await text('#status'), await text('#changed-options')], ['Planned, not run', 'no hooks']);
  assert.match(await card('Scans'), /288 of 288 files to read/);
  await appears('#map-legend', '288 files to read');
});

consoleTest('a line break in a literal makes no node of the plan', async () => {
  await run("SELECT name FROM platforms WHERE name = 'a\n  Sort by nothing'");
  assert.deepEqual(await texts('.plan summary strong'), ['Scan']);
});

consoleTest('join indexes, derived hooks, warnings and cluster stages are in the report', async () => {
  // The demo has no cluster, and nothing to warn of.
  await page.route('**/query', async (route) => {
    const result = await (await route.fetch()).json();
    result.report.hooks.forEach((hook) => { hook.derived = true; });
    result.report.warnings = [{ code: 'STALE_VIEW', detail: 'The view v is stale' }];
    result.report.cluster = { outcome: 'DISTRIBUTED', reason: 'the server sorted', stages: 2, tasks: 16, retried: 1 };
    await route.fulfill({ json: result });
  });
  await run(`SELECT count(*) FROM obs a JOIN obs b ON geo_distance_km(a.lon, a.lat, b.lon, b.lat) < 5
    WHERE a.id < 500 AND b.id < 500 AND example_add_one(a.lat) < 0`);
  assert.match(await card('Joins'), /inner join\s+[\d,]+ pairs tested\s+by an index of bounds\s+geo_distance_km/);
  assert.match(await card('Hooks'), /derived/);
  assert.match(await card('Warnings'), /stale view\s+The view v is stale/i);
  assert.match(await card('Cluster'), /2 stages · 16 tasks · 1 retried\s+distributed\s+the server sorted/);
  await inspect('phone');
}, { viewport: { width: 390, height: 844 } });

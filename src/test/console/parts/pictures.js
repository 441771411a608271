import assert from 'node:assert/strict';
import { appears, consoleTest, drag, editorText, inspect, openMenu, page, press, run, service, settled, text, texts } from '../browser.js';

async function showPicture(name) {
  await page.click(`#tabs [value=${name}]`);
  await appears(`#${name} .area[aria-label]`);
}

const titles = (name) => texts(`#${name} .title`);

/** Where a value lies on the page, going by two labelled ticks of an axis, as a reader would. */
function placeOf(name, axis, value) {
  return page.locator(`#${name} g.${axis} .tick`).evaluateAll((ticks, [along, wanted]) => {
    const [[one, first], [other, last]] = ticks.filter((tick) => tick.textContent).slice(0, 2).map((tick) =>
      [parseFloat(tick.textContent.replaceAll(',', '').replace('−', '-')) * (/[WS]/.test(tick.textContent) ? -1 : 1), tick.firstChild.getBoundingClientRect()[along]]);
    return first + ((wanted - one) * (last - first)) / (other - one);
  }, [axis, value]);
}

const pointOf = async (name, x, y) => [await placeOf(name, 'x', x), await placeOf(name, 'y', y)];

async function stretch(from, to) {
  const [one, other] = [await pointOf('map', ...from), await pointOf('map', ...to)];
  await drag(one, [other[0] - one[0], other[1] - one[1]]);
}

async function tooltipAt(name, x, y) {
  await page.mouse.move(...await pointOf(name, x, y));
  return texts(`#${name} .tooltip dd`);
}

async function pixelAt(name, x, y) {
  return page.locator(`#${name} canvas`).evaluate((canvas, [left, top]) => {
    const box = canvas.getBoundingClientRect();
    const [r, g, b] = canvas.getContext('2d').getImageData((left - box.x) * devicePixelRatio, (top - box.y) * devicePixelRatio, 1, 1).data;
    return `rgb(${r}, ${g}, ${b})`;
  }, await pointOf(name, x, y));
}

consoleTest('the map has the rows, and the files that were read and skipped', async () => {
  await openMenu('examples');
  await page.click('text=Observations on a map');
  // Twice, for a picture without the costs of a first query.
  for (const key of ['Control+Enter', 'Control+Enter']) {
    await press(key);
    await settled();
  }
  await showPicture('map');
  const { files } = (await service.lastReport()).scans[0];
  assert.match(await text('#map-legend'), new RegExp(`^temperature.*${files.total - files.read} files skipped\\s+${files.read} files read`, 's'));
  await inspect('map-light');
  assert.deepEqual(await tooltipAt('map', -3, 45), ['1 file of obs']);
  assert.deepEqual(await texts('#map .tooltip dt'), ['read']);
  await tooltipAt('map', -70, 45);
  assert.deepEqual(await texts('#map .tooltip dt'), ['skipped']);
});

consoleTest('points lie where they belong, over land and sea, in both themes; what is no position is counted', async () => {
  await run(`SELECT * FROM (VALUES (-30e0, 41e0, 9007199254740993), (15, 61, 1), (NULL, 1, 1), (0, 9999, 1), ('NaN'::double, 0, 1)) t(longitude, latitude, v)`);
  await showPicture('map');
  assert.match(await text('#map-legend'), /3 of 5 rows with no position/);
  assert.match(await text('#map-legend'), /^v\s+1\s+≈9.007e\+15/);
  assert.deepEqual(await tooltipAt('map', -30, 41), ['1', '-30.0', '41.0', '9007199254740993']);
  const [spain, atlantic] = [[-3.3, 41.2], [-21, 47]];
  assert.deepEqual([await pixelAt('map', ...spain), await pixelAt('map', ...atlantic)], ['rgb(223, 226, 220)', 'rgb(242, 247, 250)']);
  assert.notEqual(await pixelAt('map', -30, 41), await pixelAt('map', ...atlantic));
  await page.click('#theme');
  assert.equal(await pixelAt('map', ...spain), 'rgb(39, 51, 58)');
});

consoleTest('longitudes past 360 are drawn, and a box finds their rows', async () => {
  await run(`SELECT * FROM (VALUES (370, 0, TIMESTAMP '2024-03-01 07:00:01'), (372, 1, TIMESTAMP '2024-03-01 07:00:02'),
    (375, 3, TIMESTAMP '2024-03-01 07:00:03')) t(lon, lat, seen)`);
  await showPicture('map');
  await page.selectOption('#map-marks', 'points');
  await page.selectOption('#map-colour', 'seen');
  assert.match(await text('#map-legend'), /2024-03-01T07:00:01\s+2024-03-01T07:00:03/);
  assert.deepEqual((await tooltipAt('map', 12, 1)).slice(0, 3), ['2', '372', '1']);
  await page.check('#map-tools [value=box]');
  await stretch([11, 2], [13, 0.5]);
  await appears('#map-hint', 'The filter is in the query');
  await press('Control+Enter');
  await settled();
  assert.equal(await text('#status'), '1 row');
});

consoleTest('a grid is drawn as cells, with units', async () => {
  await run('SELECT * FROM surface WHERE time = (SELECT min(time) FROM surface) AND lon BETWEEN -60 AND 20 AND lat BETWEEN 20 AND 65');
  await showPicture('map');
  assert.match(await text('#map-legend'), /^sst \(degree_Celsius\).*cells of 1° × 1°/s);
  assert.deepEqual(await titles('map'), ['lon (degrees_east)', 'lat (degrees_north)']);
  assert.deepEqual((await tooltipAt('map', -30.4, 40.6)).slice(1, 3), ['-30.5', '40.5']);
  assert.ok(await page.isVisible('#grid'), 'a wide window has the table beside the map');
  await inspect('map-dark');
}, { colorScheme: 'dark', viewport: { width: 1920, height: 1000 } });

consoleTest('a dragged box or circle writes its filter, in place of the last', async () => {
  const extent = 'SELECT min(lon), max(lon), min(lat), max(lat), count(*) FROM obs WHERE depth < 50 OR depth > 1990';
  const ranAround = async (...expected) => {
    await appears('#map-hint', 'The filter is in the query');
    await press('Control+Enter');
    await settled();
    const { rows: [row] } = await (await service.query(await editorText())).json();
    expected.forEach((degrees, index) => assert.ok(Math.abs(row[index] - degrees) < 2, `${row} is not near ${expected}`));
    await appears('#map-hint', 'Drag a');
  };
  await run(extent);
  await showPicture('map');
  await page.check('#map-tools [value=box]');
  await stretch([-40, 50], [20, 10]);
  await ranAround(-40, 20, 10, 50);
  assert.match(await editorText(), /WHERE \(depth < 50 OR depth > 1990\)\n {2}AND \/\* map \*\/ \(lon BETWEEN/);
  await page.check('#map-tools [value=circle]');
  await stretch([-10, 30], [-10, 40]);
  await ranAround(-21.5, 1.5, 20, 40);
  assert.match(await editorText(), /^[^/]*\/\* map \*\/ \(geo_distance_km\([^/]*$/);
});

consoleTest('the map works by keyboard on a phone, and writes a circle without the geo plugin', async () => {
  await page.route('**/functions', (route) => route.fulfill({ json: [] }));
  await page.reload();
  await appears('#tables details');
  await run('SELECT x.n + 170 AS lon, y.n AS lat FROM generate_series(0, 20) x(n), generate_series(-10, 10) y(n)');
  await page.focus('#tabs [aria-selected=true]');
  await press('ArrowRight');
  await appears('#map .area[aria-label]');
  await page.focus('#map-tools :checked');
  await press('ArrowRight', 'ArrowRight', 'Tab');
  const ticks = () => texts('#map g.x .tick');
  const fitted = await ticks();
  await press('+', 'ArrowLeft');
  assert.notDeepEqual(await ticks(), fitted);
  await press('0', 'Enter');
  assert.deepEqual(await ticks(), fitted);
  await appears('#map-hint', 'The filter is in the query');
  await inspect('map-phone');
  const sql = await editorText();
  const km = sql.match(/cos\(([\d.]+) \//)[1];
  const same = `SELECT count(*) FROM (${sql.split('\n')[1]}) t WHERE geo_distance_km(lon, lat, 180, 0) <= ${km}`;
  const [[inside]] = (await (await service.query(same)).json()).rows;
  await press('Control+Enter');
  await settled();
  assert.ok(inside > 20 && inside < 441);
  assert.equal(await text('#status'), `${inside} rows`);
}, { viewport: { width: 390, height: 844 } });

consoleTest('each kind of chart is chosen for its columns, and has units on its axes', async () => {
  await run('SELECT time, sst FROM surface WHERE lon = -30.5 AND lat = 40.5');
  await showPicture('chart');
  assert.equal(await page.inputValue('#chart-kind'), 'series');
  assert.match((await titles('chart')).join(), /^time.*,sst \(degree_Celsius\)$/);
  assert.match((await texts('#chart g.x .tick')).join(' '), /^(\d{4}-\d\d ?)+$/);
  await inspect('series');

  await run('SELECT n * 100 AS depth, 20 - n AS t FROM generate_series(0, 10) n');
  await appears('#chart .title.y', 'depth');
  assert.ok(await placeOf('chart', 'y', 800) > await placeOf('chart', 'y', 200), 'depth runs down');
  assert.deepEqual(await tooltipAt('chart', 17, 300), ['4', '17', '300']);

  await run('SELECT n * 1e-9 AS a, CASE WHEN n > 1 THEN n * n END AS b FROM generate_series(1, 10) n');
  await appears('#chart .title.y', 'b');
  assert.equal(await page.inputValue('#chart-kind'), 'scatter');
  assert.match(await text('#chart-legend'), /9 rows; 1 more with no finite value/);
  assert.deepEqual((await tooltipAt('chart', 5e-9, 25)).at(-1), '25');

  await run('SELECT n % 5 / 10e0 AS x FROM generate_series(1, 50) n');
  await appears('#chart .title.y', 'rows');
  assert.deepEqual([await tooltipAt('chart', 0.32, 5), await tooltipAt('chart', 0.42, 5)], [['0.3', '0.35', '10'], ['0.4', '0.45', '10']]);
  await inspect('histogram');
}, { colorScheme: 'dark' });

consoleTest('100,000 points are drawn on one canvas', async () => {
  await run('SELECT lon, lat, platform FROM obs WHERE id % 28 = 0 LIMIT 100000');
  await showPicture('map');
  await page.selectOption('#map-colour', 'platform');
  assert.match(await page.getAttribute('#map .area', 'aria-label'), /^Map of 100,000 rows/);
  assert.match(await text('#map-legend'), /51 more/);
  assert.ok(await page.locator('#map *').count() < 200);
  await page.selectOption('#map-marks', 'cells');
  assert.match(await text('#map-legend'), /^rows.*cells of 5° × 5°/s);
});

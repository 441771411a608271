import assert from 'node:assert/strict';
import { readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { appears, consoleTest, inspect, page, press, service, text, texts } from '../browser.js';
import { ADMIN_TOKEN, QUERY_TOKEN } from '../service.js';

consoleTest('asks for a token, says that a wrong one is wrong, then lists tables and functions', async () => {
  await appears('#token-problem', 'needs a token');
  await page.fill('#token', 'wrong');
  await press('Enter');
  await appears('#token-problem', 'not one that this server accepts');
  await inspect('token');
  await page.fill('#token', QUERY_TOKEN);
  await press('Enter');
  await appears('#tables details');
  assert.deepEqual(await texts('[data-name=example_add_one] .inside .badge'), ['bounds', 'propagate']);
}, { token: null });

consoleTest('a plugin is checked and installed by the admin alone, and each verdict is of the file beside it', async () => {
  const folder = join(service.state, 'plugins');
  const jars = await Promise.all((await readdir(folder)).filter((name) => name.endsWith('.jar')).map((name) => readFile(join(folder, name))));
  await service.call('plugins/geo', { method: 'DELETE' });
  await page.click('#refresh');
  await page.locator('[data-name=geo_in_box]').waitFor({ state: 'detached' });
  const jar = join(service.state, 'upload.jar');
  const submit = async (name, outcome) => {
    await page.getByRole('button', { name, exact: true }).click();
    await appears('#upload-outcome', outcome);
  };
  await page.click('#open-plugins');
  await writeFile(jar, 'no jar');
  await page.setInputFiles('#jar', jar);
  await submit('Install', 'FORBIDDEN');
  await writeFile(jar, 'no jar, built again');
  await page.setInputFiles('#jar', jar);
  assert.equal(await text('#upload-outcome'), '');
  await page.fill('#admin-token', ADMIN_TOKEN);
  await submit('Install', 'BAD_PLUGIN');
  await writeFile(jar, jars.find((bytes) => bytes.includes('GeoPlugin')));
  await submit('Install', 'upload.jar has changed');
  await page.setInputFiles('#jar', jar);
  assert.equal(await text('#upload-outcome'), '');
  await submit('Check only', 'Passed, not installed');
  assert.equal((await service.call('plugins/geo')).status, 404);
  await page.press('#admin-token', 'Enter');
  await appears('#upload-outcome', /^Installed geo/);
  await appears('[data-name=geo_in_box]');
  await inspect('plugin');
}, { colorScheme: 'dark' });

// The parts of the console that only work on text.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { SOURCES, source } from './source.js';

const { boxCondition, withArea } = await source('sql/area-filter.js');
const { separatorAfter } = await source('sql/tokens.js');
const { rounded } = await source('format.js');
const { fitted } = await source('result/cell-text.js');

test('the policy allows no inline code but the import map', async () => {
  const html = await readFile(new URL('index.html', SOURCES), 'utf8');
  const hash = createHash('sha256').update(html.match(/<script type="importmap">(.*?)<\/script>/s)[1]).digest('base64');
  assert.equal(html.match(/Content-Security-Policy" content="(.*?)"/)[1],
    `default-src 'none'; script-src 'self' 'sha256-${hash}'; style-src 'self'; img-src 'self'; connect-src 'self'; `
    + "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'");
});

test('text is never cut inside a number', () => {
  const cuts = (text) => [...new Set([...text].map((_, room) => fitted(text, ({ length }) => length <= room + 1)))];
  assert.deepEqual(cuts('-2.481345E-4'), ['…', '-2.481345E-4']);
  assert.deepEqual(cuts('[10,2.5E7]'), ['…', '[…', '[10…', '[10,…', '[10,2.5E7]']);
  assert.deepEqual(cuts('a🌊bcd').slice(0, 3), ['…', 'a…', 'a🌊…']);
});

test('a rounded number keeps its whole digits, or says that it has not', () => {
  assert.deepEqual([26.6512, -123456.7, 1234567, 2.481345e-9, 2 ** 63].map((value) => rounded(value, 4)),
    ['26.65', '-123457', '1234567', '2.481e-9', '≈9.223e+18']);
});

test('a name is set apart from what comes before it', () => {
  const separators = { '': '', 'SELECT': ' ', 'SELECT ': '', 'SELECT a': ', ', 'SELECT "A"': ', ', 'f(a)': ', ', 'a[1]': ', ', 'f(': '', 't.': '', 'a,': ' ', 'a +': ' ', '-- a': '\n' };
  assert.deepEqual(Object.fromEntries(Object.keys(separators).map((sql) => [sql, separatorAfter(sql)])), separators);
});

test('an area goes into the WHERE of the table that has the positions', () => {
  const write = (sql, inResult = true) =>
    withArea(sql, { longitude: 'lon', latitude: 'Lat', tables: ['obs', 'read_csv'], inResult }, (lon, lat) => `${lon} < ${lat}`)?.replace(/\s+/g, ' ');
  const area = '/* map */ (lon < "Lat")';
  for (const [before, after] of [
    ['SELECT * FROM obs;', `SELECT * FROM obs WHERE ${area};`],
    ["SELECT 'WHERE' FROM OBS ORDER BY 1 LIMIT 5", `SELECT 'WHERE' FROM OBS WHERE ${area} ORDER BY 1 LIMIT 5`],
    ['SELECT count(*) FILTER (WHERE a) FROM obs WHERE a OR b GROUP BY c', `SELECT count(*) FILTER (WHERE a) FROM obs WHERE (a OR b) AND ${area} GROUP BY c`],
    ["WITH w AS (SELECT * FROM read_csv('a', x => 1) WHERE (a OR b)) SELECT * FROM w", `WITH w AS (SELECT * FROM read_csv('a', x => 1) WHERE (a OR b) AND ${area}) SELECT * FROM w`],
    ['SELECT obs FROM p, obs AS o', 'SELECT obs FROM p, obs AS o WHERE /* map */ (o.lon < o."Lat")'],
    ['SELECT * FROM obs JOIN p USING (k, j)', 'SELECT * FROM obs JOIN p USING (k, j) WHERE /* map */ (obs.lon < obs."Lat")'],
    ['SELECT * FROM obs WHERE /* map */ ((x) > 1) AND y', `SELECT * FROM obs WHERE ${area} AND y`],
    ['SELECT * FROM obs WHERE a = $x$in $$ order $x$ AND b$$ = 1', `SELECT * FROM obs WHERE a = $x$in $$ order $x$ AND b$$ = 1 AND ${area}`],
    ['SELECT * FROM `obs` WHERE `a limit` > obs.offset', `SELECT * FROM \`obs\` WHERE \`a limit\` > obs.offset AND ${area}`],
    ['SELECT * FROM obs /* a /* b */ WHERE c */', `SELECT * FROM obs WHERE ${area} /* a /* b */ WHERE c */`],
    ['SELECT * FROM obs UNION SELECT * FROM obs; -- both', `SELECT * FROM ( SELECT * FROM obs UNION SELECT * FROM obs ) AS shown WHERE ${area}`],
  ]) assert.equal(write(before), after);
  assert.equal(write('SELECT count(*) FROM p', false), undefined);
  assert.equal(write('SELECT a FROM obs UNION ALL SELECT b FROM obs', false), undefined);
});

test('a box is written in the longitudes that the data have', () => {
  const box = (west, east, range) => boxCondition({ west, east, south: 1.04, north: 2, digits: 1 }, range)('x', 'y').replace(' AND y BETWEEN 1 AND 2', '');
  assert.equal(box(-30, -10, [-180, 180]), 'x BETWEEN -30 AND -10');
  assert.equal(box(-30, -10, [0, 360]), 'x BETWEEN 330 AND 350');
  assert.equal(box(-30, -10, [-180, 360]), '(x BETWEEN -30 AND -10 OR x BETWEEN 330 AND 350)');
  assert.equal(box(170, 190, [-180, 180]), '(x BETWEEN -190 AND -170 OR x BETWEEN 170 AND 190)');
  assert.equal(box(-10, 10, [0, 360]), '(x BETWEEN -10 AND 10 OR x BETWEEN 350 AND 370)');
  assert.equal(box(5, 15, [20, 380]), 'x BETWEEN 365 AND 375');
  assert.equal(box(-200, 200, [0, 360]), 'y BETWEEN 1 AND 2');
});

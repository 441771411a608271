// Example queries: those of the demo archive where it is served, and a few for any table.

import { byId, element } from './dom.js';
import * as editor from './editor.js';
import { quoted } from './sql.js';

const DEMO = [
  ['A box, pruned by a hook', 'example_in_box', `-- The function's hook tells the scan which files to skip.
SELECT platform, count(*) AS n, round(avg(temperature), 2) AS celsius,
       max(depth) AS deepest, max(time) AS last_seen
FROM obs
WHERE example_in_box(lon, lat, -12, 44, 8, 61)
GROUP BY platform
ORDER BY n DESC`],
  ['Within 300 km of a point', 'geo_distance_km', `SELECT id, time, platform, geo_distance_km(lon, lat, 4.9, 52.4) AS km
FROM obs
WHERE geo_distance_km(lon, lat, 4.9, 52.4) < 300
ORDER BY km
LIMIT 100`],
  ['A polygon and a join', 'geo_in_polygon', `SELECT p.kind, count(*) AS n, avg(o.salinity) AS salinity
FROM obs o JOIN platforms p ON o.platform = p.name
WHERE geo_in_polygon(o.lon, o.lat, 'POLYGON ((-80 25, -65 32, -66 18, -80 25))')
GROUP BY p.kind
ORDER BY n DESC`],
  ['A range, through a function', 'example_add_one', `SELECT count(*) AS n, min(lat) AS southmost
FROM obs
WHERE example_add_one(lat) > 79`],
];

const menu = byId('examples');

export function offerExamples(tables, functions) {
  const isDemo = tables.includes('obs') && tables.includes('platforms');
  const examples = [
    ...DEMO.filter(([, needed]) => isDemo && functions.includes(needed)).map(([title, , sql]) => [title, sql]),
    ...tables.slice(0, 3).flatMap((table) => [
      [`The first rows of ${table}`, `SELECT *\nFROM ${quoted(table)}\nLIMIT 100`],
      [`Rows in each file of ${table}`, `SELECT _file, count(*) AS n\nFROM ${quoted(table)}\nGROUP BY _file\nORDER BY _file`],
    ]),
    ['No table', "SELECT 1 + 1 AS two, upper('isinglass') AS name"],
  ];
  menu.replaceChildren(element('option', { value: '', hidden: true }, 'Examples'),
    ...examples.map(([title, value]) => element('option', { value }, title)));
  if (editor.text() === '') editor.replace(examples[0][1]);
}

menu.addEventListener('change', () => {
  editor.replace(menu.value);
  menu.value = '';
});

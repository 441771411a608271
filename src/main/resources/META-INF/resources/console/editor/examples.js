// Example queries: those of the demo archive where it is served, and a few for any table.

import { onSchemaChange, schema } from '../catalog/schema.js';
import { byId, element, show } from '../dom.js';
import { quoted } from '../sql/tokens.js';
import * as editor from './editor.js';
import { open } from './history.js';

const DEMO = [
  ['A box, pruned by a hook', 'example_in_box', `-- The function's hook tells the scan which files to skip.
SELECT platform, count(*) AS n, round(avg(temperature), 2) AS celsius,
       max(depth) AS deepest, max(time) AS last_seen
FROM obs
WHERE example_in_box(lon, lat, -12, 44, 8, 61)
GROUP BY platform
ORDER BY n DESC`],
  ['Observations on a map', 'geo_distance_km', `-- Open the Map tab to see them, and the files that were skipped.
SELECT time, lon, lat, depth, temperature, platform
FROM obs
WHERE geo_distance_km(lon, lat, -35, 42) < 1700 AND depth < 100`],
  ['A depth profile', null, `-- Open the Chart tab.
SELECT floor(depth / 50) * 50 AS depth, avg(temperature) AS temperature
FROM obs
WHERE lon BETWEEN -40 AND -20 AND lat BETWEEN 20 AND 40
GROUP BY 1
ORDER BY 1`],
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

function exampleView([title, sql]) {
  const onclick = () => {
    menu.hidePopover();
    open(sql);
  };
  return element('button.entry', { onclick }, title);
}

onSchemaChange(() => {
  const { tables, functions, problem } = schema;
  const isDemo = tables.includes('obs') && tables.includes('platforms');
  const isOffered = ([, needed]) => isDemo && (!needed || functions.some(({ name }) => name === needed));
  const examples = [
    ...DEMO.filter(isOffered).map(([title, , sql]) => [title, sql]),
    ...tables.slice(0, 3).flatMap((table) => [
      [`The first rows of ${table}`, `SELECT *\nFROM ${quoted(table)}\nLIMIT 100`],
      [`Rows in each file of ${table}`, `SELECT _file, count(*) AS n\nFROM ${quoted(table)}\nGROUP BY _file\nORDER BY _file`],
    ]),
    ['No table', "SELECT 1 + 1 AS two, upper('isinglass') AS name"],
  ];
  show(menu, examples.map(exampleView));
  if (!problem && editor.text() === '') editor.replace(examples[0][1]);
});

// Turns an area on the map into a filter in the editor.

import { describe, schema, tableNamed } from '../catalog/schema.js';
import * as editor from '../editor/editor.js';
import { boxCondition, circleCondition, withArea } from '../sql/area-filter.js';
import { relationsIn } from '../sql/relations.js';
import { significantTokens } from '../sql/tokens.js';

/** The tables and views in the editor that have both columns; the scans add the calls such as `read_parquet(…)`. */
async function tablesWith(longitude, latitude, scans) {
  const named = relationsIn(significantTokens(editor.text())).map(({ name }) => tableNamed(name.word)).filter(Boolean);
  const described = await Promise.all(named.map((name) => describe(name).catch(() => ({ columns: [] }))));
  const has = (columns, wanted) => columns.some(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return [
    ...described.filter(({ columns }) => has(columns, longitude) && has(columns, latitude)).map(({ name }) => name),
    ...scans.filter(({ boxes }) => boxes.longitude === longitude && boxes.latitude === latitude).map(({ table }) => table.split('(')[0]),
  ].map((name) => name.toLowerCase());
}

/**
 * Resolves to whether the editor's query had a place for it.
 *
 * @param coordinates the result's, or null
 * @param scans those that have boxes
 * @param longitudes the least and the most that the data may have
 */
export async function writeFilter(area, { coordinates, scans, longitudes }) {
  const [longitude, latitude] = ['longitude', 'latitude'].map((axis) => coordinates?.[axis].name ?? scans[0].boxes[axis]);
  const condition = area.centre
    ? circleCondition(area, schema.functions.some(({ name, plugin }) => name === 'geo_distance_km' && plugin === 'geo'))
    : boxCondition(area, longitudes);
  const tables = await tablesWith(longitude, latitude, scans);
  const sql = withArea(editor.text(), { longitude, latitude, tables, inResult: coordinates !== null }, condition);
  if (sql !== null) editor.replace(sql);
  return sql !== null;
}

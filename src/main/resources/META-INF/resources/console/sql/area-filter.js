// Writes an area that was drawn on the map into a query.

import { closingOf, isKeyword, relationsIn, whereOf } from './relations.js';
import { quoted, significantTokens, tokens as allTokens } from './tokens.js';

/** Stands before the condition, so that the next area takes its place. */
const MARK = '/* map */';
const EARTH_RADIUS_KM = 6371;

const wrapped = (degrees, lowest) => degrees - 360 * Math.floor((degrees - lowest) / 360);
const written = (value, digits) => String(Number(value.toFixed(digits)));

/** @param lowest where the data's longitudes start: -180 or 0 */
export const boxCondition = ({ west, south, east, north, digits }, lowest) => (lon, lat) => {
  const [from, to] = [wrapped(west, lowest), wrapped(east, lowest)].map((degrees) => written(degrees, digits));
  const latitudes = `${lat} BETWEEN ${written(south, digits)} AND ${written(north, digits)}`;
  if (east - west >= 360) return latitudes;
  const crossesSeam = wrapped(west, lowest) > wrapped(east, lowest);
  return `${crossesSeam ? `(${lon} >= ${from} OR ${lon} <= ${to})` : `${lon} BETWEEN ${from} AND ${to}`} AND ${latitudes}`;
};

/** @param hasDistance whether the geo plugin's function is there, whose hooks prune by longitude too */
export const circleCondition = ({ centre, radians, digits }, lowest, hasDistance) => (lon, lat) => {
  const [x, y] = [wrapped(centre[0], lowest), centre[1]].map((degrees) => written(degrees, digits));
  const km = Number((radians * EARTH_RADIUS_KM).toPrecision(3));
  if (hasDistance) return `geo_distance_km(${lon}, ${lat}, ${x}, ${y}) <= ${km}`;
  // The range of latitudes only prunes, so it is a little wide.
  const reach = ((km / EARTH_RADIUS_KM) * 180) / Math.PI + 10 ** -digits;
  return `${lat} BETWEEN ${written(Number(y) - reach, digits)} AND ${written(Number(y) + reach, digits)}`
    + `\n    AND sin(radians(${lat})) * sin(radians(${y})) + cos(radians(${lat})) * cos(radians(${y})) * cos(radians(${lon} - (${x})))`
    + `\n      >= cos(${km} / ${EARTH_RADIUS_KM}e0)`;
};

const spliced = (sql, from, to, text) => sql.slice(0, from) + text + sql.slice(to);

/**
 * The query with a condition on two columns; null if it has no place for one. The condition goes into the WHERE of the
 * table that has them. If there is not just one such table, and the result has them, it goes around the query.
 *
 * @param tables the names, in lower case, of the tables and table functions that have the columns
 */
export function withArea(sql, { longitude, latitude, tables, inResult }, condition) {
  const tokens = significantTokens(sql);
  const found = relationsIn(tokens).filter(({ name }) => tables.includes(name.word));
  const relation = found.length === 1 || !inResult ? found[0] : null;
  if (tokens.length === 0 || (!relation && !inResult)) return null;
  const owner = !relation || relation.alone ? null : relation.alias ?? (relation.name.kind === 'name' ? relation.name : null);
  const filter = `(${condition(...[longitude, latitude].map((name) => (owner ? `${owner.text}.` : '') + quoted(name)))})`;

  const mark = [...allTokens(sql)].find(({ text }) => text === MARK);
  const opening = mark ? tokens.findIndex(({ from }) => from >= mark.to) : -1;
  const closing = tokens[opening]?.text === '(' ? tokens[closingOf(tokens, opening)] : null;
  if (closing) return spliced(sql, tokens[opening].from, closing.to, filter);
  if (!relation) {
    const query = sql.slice(0, tokens.findLast(({ text }) => text !== ';')?.to);
    return `SELECT * FROM (\n${query}\n) AS shown\nWHERE ${MARK} ${filter}`;
  }

  const { start, end } = whereOf(tokens, relation);
  const { to } = tokens[end - 1];
  if (start === end) return spliced(sql, to, to, `\nWHERE ${MARK} ${filter}`);
  const from = Math.min(tokens[start + 1]?.from ?? to, to);
  const hasOr = tokens.slice(start, end).some((token) => isKeyword(token, 'or') && token.depth === relation.name.depth);
  return spliced(sql, from, to, `${hasOr ? `(${sql.slice(from, to)})` : sql.slice(from, to)}\n  AND ${MARK} ${filter}`);
}

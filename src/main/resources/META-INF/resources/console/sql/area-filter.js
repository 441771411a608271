// Writes an area that was drawn on the map into a query.

import { closingOf, isKeyword, relationsIn, whereOf } from './relations.js';
import { quoted, significantTokens, tokens as allTokens } from './tokens.js';

/** Stands before the condition, so that the next area takes its place. */
const MARK = '/* map */';
const EARTH_RADIUS_KM = 6371;

const written = (value, digits) => String(Number(value.toFixed(digits)));

/**
 * A longitude names the same meridian as that plus 360, so a box has a range for each turn that the data reach. Each has
 * both ends, which keeps out fill values such as -999.
 */
export const boxCondition = ({ west, south, east, north, digits }, [least, most]) => (lon, lat) => {
  const between = (name, from, to) => `${name} BETWEEN ${written(from, digits)} AND ${written(to, digits)}`;
  if (east - west >= 360) return between(lat, south, north);
  const ranges = [];
  for (let shift = 360 * Math.ceil((least - east) / 360); west + shift <= most; shift += 360) ranges.push(between(lon, west + shift, east + shift));
  return `${ranges.length > 1 ? `(${ranges.join(' OR ')})` : ranges[0]} AND ${between(lat, south, north)}`;
};

/** @param hasDistance whether the geo plugin's function is there, whose hooks prune by longitude too */
export const circleCondition = ({ centre, radians, digits }, hasDistance) => (lon, lat) => {
  const [x, y] = [centre[0] - 360 * Math.round(centre[0] / 360), centre[1]].map((degrees) => written(degrees, digits));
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
  const relation = found.length === 1 ? found[0] : null;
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

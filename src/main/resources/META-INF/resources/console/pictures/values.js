// A result's columns as a picture needs them. These numbers only place marks: what is read is the server's own text.

import { isTime, titleOf } from '../result/columns.js';
import { cellsOf } from '../result/result-reader.js';

const cache = new WeakMap();

function toNumber(value, column) {
  if (value === null) return NaN;
  const number = isTime(column) ? Date.parse(/T.*\d$/.test(value) ? `${value}Z` : value) : Number(value);
  return Number.isFinite(number) ? number : NaN;
}

export function valuesOf(result, column) {
  const index = result.columns.indexOf(column);
  return result.rows.map((row) => JSON.parse(row)[index]);
}

/** Times are milliseconds, and one without a zone is taken as UTC. NaN stands for all that has no place: NULL, NaN and the infinities. */
export function numbersOf(result, column) {
  if (!cache.has(column)) cache.set(column, Float64Array.from(valuesOf(result, column), (value) => toNumber(value, column)));
  return cache.get(column);
}

export const textOf = (result, row, column) => cellsOf(result.rows[row])[result.columns.indexOf(column)];

/** The lines of a tooltip, as `[label, text]`, for some columns of one row. */
export function factsOf(result, row, columns) {
  return [['row', (row + 1).toLocaleString('en')],
    ...[...new Set(columns.filter(Boolean))].map((column) => [titleOf(column), textOf(result, row, column)])];
}

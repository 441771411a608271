// Colours for marks, as `{palette, indexes, legend}`: the mark at `i` has `palette[indexes[i]]`.

import { element } from '../dom.js';
import { rounded } from '../format.js';
import { fitted } from '../result/cell-text.js';
import { isCategory, isNumeric, isTime, titleOf } from '../result/columns.js';
import { colour } from '../theme.js';
import { d3 } from './d3.js';
import { numbersOf, textOf, valuesOf } from './values.js';

const LEVELS = 128;
const GREY = '#8d979d';
const CATEGORIES = d3.schemeTableau10.slice(0, 9);
const LONGEST_LABEL = 40;

/** Its ends are left out, since one is lost on a dark ground and the other on a light one. */
const RAMP = d3.quantize((share) => d3.interpolateViridis(0.1 + 0.86 * share), LEVELS);

export const canColour = (column) => isNumeric(column) || isTime(column) || isCategory(column);

export const key = (fill, ...label) => element('span.key', element('i', { style: { background: fill } }), label);

/** With enough digits that the two ends differ. */
function endLabels(low, high) {
  const digits = d3.range(4, 18).find((count) => low.toPrecision(count) !== high.toPrecision(count)) ?? 4;
  return [low, high].map((value) => rounded(value, digits));
}

export function byNumber(numbers, title, labels = endLabels) {
  const [low, high] = d3.extent(numbers);
  const level = d3.scaleLinear([low, high], [0, LEVELS - 1]);
  const indexes = Uint8Array.from(numbers, (value) => (Number.isNaN(value) ? LEVELS : Math.round(level(value))));
  const [from, to] = low === undefined ? [] : labels(low, high);
  const ramp = element('i.ramp', { style: { background: `linear-gradient(90deg, ${RAMP})` } });
  return {
    palette: [...RAMP, GREY],
    indexes,
    legend: [element('strong', title), from && (low < high ? element('span.key', from, ramp, to) : key(RAMP[LEVELS / 2], from)),
      indexes.includes(LEVELS) && key(GREY, 'no value')],
  };
}

/** The commonest values get a colour each. */
function byCategory(values, title) {
  const counts = d3.rollup(values, (all) => all.length, (value) => value);
  const named = d3.sort(counts.keys(), (value) => -counts.get(value)).slice(0, CATEGORIES.length);
  const positions = new Map(named.map((value, index) => [value, index]));
  const label = (value) => (value === null ? element('em', 'NULL') : fitted(String(value), (text) => text.length <= LONGEST_LABEL));
  return {
    palette: [...CATEGORIES, GREY],
    indexes: Uint8Array.from(values, (value) => positions.get(value) ?? CATEGORIES.length),
    legend: [element('strong', title), named.map((value, index) => key(CATEGORIES[index], label(value))),
      counts.size > named.length && key(GREY, `${(counts.size - named.length).toLocaleString('en')} more`)],
  };
}

/** All marks have one colour if `column` is undefined. */
export function byColumn(result, column) {
  if (!column) return { palette: [colour('accent')], indexes: new Uint8Array(result.rows.length), legend: [] };
  if (isCategory(column)) return byCategory(valuesOf(result, column), column.name);
  const numbers = numbersOf(result, column);
  const times = (...ends) => ends.map((time) => textOf(result, numbers.indexOf(time), column));
  return byNumber(numbers, titleOf(column), isTime(column) ? times : undefined);
}

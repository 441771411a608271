// Positions as the cells of a grid: the one that they lie on, or else a round one that gathers them.

import { d3 } from './d3.js';

const CELLS_ACROSS = 60;
/** Of a step; enough for coordinates that were stored as REAL. */
const TOLERANCE = 0.05;
/** Fewer positions than this share of a grid's are taken for points that happen to be round. */
const LEAST_FILLED = 0.2;

/** `{origin, step, count}` if the values are evenly spaced, with gaps or not; otherwise null. */
function latticeOf(values) {
  const distinct = Float64Array.from(new Set(values)).sort();
  const span = distinct.at(-1) - distinct[0];
  const count = Math.round(span / d3.min(d3.pairs(distinct), ([one, next]) => next - one)) + 1;
  const step = span / (count - 1);
  const isOn = (value) => Math.abs((value - distinct[0]) / step - Math.round((value - distinct[0]) / step)) < TOLERANCE;
  return distinct.length > 2 && distinct.every(isOn) ? { origin: distinct[0] - step / 2, step, count } : null;
}

/** `{across, up, isOwn}`: where the cells start in each direction and how large they are, and whether the positions are their centres. */
export function gridOf({ xs, ys }) {
  const placed = (_, row) => !Number.isNaN(xs[row] + ys[row]);
  const [longitudes, latitudes] = [xs.filter(placed), ys.filter(placed)];
  const [across, up] = [latticeOf(longitudes), latticeOf(latitudes)];
  if (across && up && longitudes.length >= LEAST_FILLED * across.count * up.count) return { across, up, isOwn: true };
  const span = d3.max([longitudes, latitudes], (values) => d3.max(values) - d3.min(values)) || 1;
  const round = { origin: 0, step: d3.tickStep(0, span, CELLS_ACROSS) };
  return { across: round, up: round, isOwn: false };
}

/** The cells that hold a position, each with its edges and its `rows`. */
export function cellsOn({ across, up }, { xs, ys }) {
  // 0.3 / 0.1 is a little under 3.
  const edge = ({ origin, step }, value) => origin + step * Math.floor((value - origin) / step + 1e-9);
  const cells = new Map();
  xs.forEach((longitude, row) => {
    if (Number.isNaN(longitude + ys[row])) return;
    const [west, south] = [edge(across, longitude), edge(up, ys[row])];
    const key = `${west} ${south}`;
    if (!cells.has(key)) cells.set(key, { west, south, east: west + across.step, north: south + up.step, rows: [] });
    cells.get(key).rows.push(row);
  });
  return [...cells.values()];
}

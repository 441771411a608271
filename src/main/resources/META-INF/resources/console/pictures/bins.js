// The bins of a histogram.

import { d3 } from './d3.js';

const MOST_BINS = 60;

/** Round times, from the last that is not after `low` to the first after `high`. */
function timeEdges(low, high, wanted) {
  const interval = d3.utcTickInterval(low, high, wanted);
  const start = interval.floor(low);
  return [...interval.range(start, high + 1), interval.ceil(high + 1)].map(Number);
}

/** As timeEdges. No step is finer than whole numbers need, or than a double can count in. */
function numberEdges(low, high, wanted, whole) {
  const finest = 10 ** Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high))) - 13);
  const step = Math.max(d3.tickStep(low, high, wanted), finest, whole ? 1 : 0);
  // Rounding makes 3 × 0.1 the 0.3 that the data have.
  const edges = d3.range(Math.floor(low / step) - 1, Math.floor(high / step) + 3).map((index) => Number((index * step).toPrecision(15)));
  return edges.slice(edges.findLastIndex((edge) => edge <= low), edges.findIndex((edge) => edge > high) + 1);
}

/** Bins of one round width, each with the values from its `x0` up to but not including its `x1`. */
export function binsOf(numbers, areTimes) {
  const [low, high] = d3.extent(numbers);
  if (low === undefined) return [];
  const wanted = Math.min(MOST_BINS, Math.ceil(Math.sqrt(numbers.length)));
  const reach = low < high ? high : high + (areTimes ? 1000 : Math.abs(high) / 100 || 1);
  const edges = areTimes ? timeEdges(low, reach, wanted) : numberEdges(low, reach, wanted, numbers.every(Number.isInteger));
  return d3.bin().domain([edges[0], edges.at(-1)]).thresholds(edges.slice(1, -1))(numbers);
}

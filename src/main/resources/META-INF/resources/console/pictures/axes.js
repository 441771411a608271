// The kinds of axis: each makes a scale, and labels some ticks of it so that no two read alike.

import { d3 } from './d3.js';

const ROUND_TIME = '0000-01-01 00:00:00.000';

function numberLabels(scale, count) {
  const largest = d3.max(scale.domain(), Math.abs);
  return scale.ticks(count).map(scale.tickFormat(count, largest >= 1e10 || largest < 1e-4 ? '~e' : ',~f'));
}

/** ISO 8601, as far as the ticks need it. */
function timeLabels(scale, count) {
  const texts = scale.ticks(count).map(d3.utcFormat('%Y-%m-%d %H:%M:%S.%L'));
  const length = [4, 7, 10, 16, 19, 23].find((kept) => texts.every((text) => text.slice(kept) === ROUND_TIME.slice(kept)));
  return texts.map((text) => text.slice(0, length));
}

const degreeLabels = (negative, positive) => (scale, count) => {
  const digits = d3.precisionFixed(d3.tickStep(...scale.domain(), count));
  return scale.ticks(count).map((tick) => {
    const degrees = positive === 'E' ? tick - 360 * Math.round(tick / 360) : tick;
    const side = degrees === 0 || Math.abs(degrees) === 180 ? '' : degrees < 0 ? negative : positive;
    return positive === 'N' && Math.abs(degrees) > 90 ? '' : `${Math.abs(degrees).toFixed(digits)}°${side}`;
  });
};

export const NUMBER = { scale: d3.scaleLinear, labels: numberLabels };
export const TIME = { scale: d3.scaleUtc, labels: timeLabels };
export const LONGITUDE = { scale: d3.scaleLinear, labels: degreeLabels('W', 'E') };
export const LATITUDE = { scale: d3.scaleLinear, labels: degreeLabels('S', 'N') };

const CHARACTER_WIDTH = 6.6;

/** `{values, labels, width}`, with the width of the longest label. They are few enough to stand side by side if `level`. */
export function ticksOf(kind, scale, level) {
  const length = Math.abs(scale.range()[1] - scale.range()[0]);
  for (let count = Math.max(2, Math.round(length / (level ? 80 : 50))); ; count--) {
    const labels = kind.labels(scale, count);
    const width = CHARACTER_WIDTH * (d3.max(labels, (label) => label.length) ?? 0);
    if (!level || count === 1 || labels.length * (width + 14) <= length) return { values: scale.ticks(count), labels, width };
  }
}

/** A domain that leaves a margin around some numbers, and has a width even if they are all one. */
export function around(numbers, margin = 0.04) {
  const [low = 0, high = 0] = d3.extent(numbers);
  const spare = (high - low) * margin || Math.abs(low) * 1e-3 || 1;
  return [low - spare, high + spare];
}

// The report's pictures. Each stands beside its numbers, so screen readers skip it.

import { element } from '../dom.js';
import { duration } from '../format.js';

const MOST_TILES = 288;

/** A bar cut in proportion to `[[amount, tone], …]`. */
export function bar(parts) {
  const total = parts.reduce((all, [amount]) => all + amount, 0);
  return element('div.bar', { 'aria-hidden': true }, parts.filter(([amount]) => amount > 0)
    .map(([amount, tone]) => element(`i.${tone}`, { style: { flexGrow: (100 * amount) / total } })));
}

/** A tile for each file, or for an equal share of them; some read never looks like none, or all. */
export function mosaic({ read, total }) {
  const tiles = Math.min(total, MOST_TILES);
  const lit = Math.min(Math.ceil((read * tiles) / total), read < total ? tiles - 1 : tiles);
  return element('div.mosaic', { 'aria-hidden': true },
    Array.from({ length: tiles }, (_, index) => element(index < lit ? 'i.read' : 'i')));
}

/** A bar of `{phase: milliseconds}`, with its legend. */
export function timeline(millis) {
  const tones = ['warn', 'special', 'good', 'info'];
  const phases = Object.entries(millis);
  return element('div.item',
    bar(phases.map(([, time], index) => [time, tones[index]])),
    element('p.line', phases.map(([name, time], index) =>
      element(`span.key.${tones[index]}`, element('span.muted', name), ` ${duration(time)}`))));
}

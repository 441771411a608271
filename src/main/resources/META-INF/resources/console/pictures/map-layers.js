// What the map shows of a query. A layer has a `legend`, and can `draw` itself and give its `facts` at a place.

import { element } from '../dom.js';
import { count, counted, rounded, sum } from '../format.js';
import { isNumeric, titleOf } from '../result/columns.js';
import { colour } from '../theme.js';
import { cellsOn } from './cells.js';
import { byColumn, byNumber } from './colours.js';
import { d3 } from './d3.js';
import { drawDots, nearestDot } from './dots.js';
import { factsOf, numbersOf } from './values.js';

/** An edge of a cell, to a hundredth of the cell's size or better. */
const edgeText = (degrees, { step }) => String(Number(degrees.toFixed(Math.max(0, Math.ceil(2 - Math.log10(step))))));

const holds = ([left, top], x, y) => ({ west, south, east, north }) =>
  x(west) <= left && left <= x(east) && y(north) <= top && top <= y(south);

const onPixel = (place) => Math.round(place * devicePixelRatio) / devicePixelRatio;

/** On whole pixels, so that neighbours leave no seam; and never too small to see. */
function rectangleOf({ west, south, east, north }, x, y) {
  const [left, top] = [onPixel(x(west)), onPixel(y(north))];
  return [left, top, Math.max(1, onPixel(x(east)) - left), Math.max(1, onPixel(y(south)) - top)];
}

export function pointLayer(result, { longitude, latitude }, dots, tint) {
  const colours = byColumn(result, tint);
  return {
    legend: colours.legend,
    draw: (context, x, y) => drawDots(context, dots, colours, x, y),
    facts(place, x, y) {
      const row = nearestDot(dots, place, x, y);
      return row >= 0 && factsOf(result, row, [longitude, latitude, tint]);
    },
  };
}

/** A cell shows the mean of a numeric column over its rows, or else their number. One with no value stays clear. */
export function cellLayer(result, { longitude, latitude }, dots, tint, grid) {
  const cells = cellsOn(grid, dots);
  const measure = tint && isNumeric(tint) ? numbersOf(result, tint) : null;
  const values = Float64Array.from(cells, ({ rows }) => (measure ? d3.mean(rows, (row) => measure[row]) ?? NaN : rows.length));
  const shared = cells.some(({ rows }) => rows.length > 1);
  const title = measure ? `${shared ? 'mean of ' : ''}${titleOf(tint)}` : 'rows';
  const filled = d3.range(cells.length).filter((cell) => !Number.isNaN(values[cell]));
  const { palette, indexes, legend } = byNumber(filled.map((cell) => values[cell]), title);
  return {
    legend: [legend, element('span.muted', `cells of ${rounded(grid.across.step, 6)}° × ${rounded(grid.up.step, 6)}°`)],
    draw(context, x, y) {
      filled.forEach((cell, at) => {
        context.fillStyle = palette[indexes[at]];
        context.fillRect(...rectangleOf(cells[cell], x, y));
      });
    },
    facts(place, x, y) {
      const at = cells.findIndex(holds(place, x, y));
      if (at < 0) return null;
      const { west, south, east, north, rows } = cells[at];
      if (rows.length === 1) return factsOf(result, rows[0], [longitude, latitude, tint]);
      const span = (from, to, lattice) => `${edgeText(from, lattice)} to ${edgeText(to, lattice)}`;
      return [[longitude.name, span(west, east, grid.across)], [latitude.name, span(south, north, grid.up)],
        ['rows', count(rows.length)], ...(measure ? [[title, Number.isNaN(values[at]) ? null : rounded(values[at], 6)]] : [])];
    },
  };
}

/** The boxes of the files of some scans. What a query did not get to was not skipped. */
export function fileLayer(scans, state) {
  const settled = state === 'FINISHED' || state === 'PLANNED';
  const kinds = [['skipped', settled ? 'skipped' : 'not read', 'muted'], ['read', state === 'PLANNED' ? 'to read' : 'read', 'amber']]
    .map(([name, label, tone]) => ({ name, label, tone, boxes: scans.flatMap(({ boxes, table }) => boxes[name].map((box) => ({ ...box, table }))) }));
  const unplaced = sum(scans, ({ boxes }) => boxes.unplaced);
  return {
    legend: [
      kinds.map(({ name, label, boxes }) => element('span.key', element(`i.file.${name}`), `${counted(sum(boxes, ({ files }) => files), 'file')} ${label}`)),
      scans.length > 1 && element('span.muted', `added up over ${scans.length} scans`),
      kinds.some(({ boxes }) => boxes.some(({ files }) => files > 1)) && element('span.muted', 'neighbours share a box'),
      unplaced > 0 && element('span.muted', `${counted(unplaced, 'file')} with no known bounds`),
    ],
    draw(context, x, y) {
      for (const { name, tone, boxes } of kinds) {
        const path = new Path2D();
        for (const box of boxes) path.rect(...rectangleOf(box, x, y).map((pixels, index) => (index < 2 ? pixels + 0.5 : pixels)));
        Object.assign(context, { fillStyle: colour(tone), strokeStyle: colour(tone), lineWidth: name === 'read' ? 1.3 : 1, globalAlpha: 0.1 });
        // The tint tells them from the others, if there are any.
        if (name === 'read' && kinds[0].boxes.length > 0) context.fill(path);
        context.globalAlpha = name === 'read' ? 1 : 0.35;
        context.stroke(path);
      }
      context.globalAlpha = 1;
    },
    facts(place, x, y) {
      const facts = kinds.toReversed().map(({ label, boxes }) => [label, boxes.filter(holds(place, x, y))])
        .filter(([, boxes]) => boxes.length > 0)
        .map(([label, boxes]) => [label, `${counted(sum(boxes, ({ files }) => files), 'file')} of ${[...new Set(boxes.map(({ table }) => table))].join(', ')}`]);
      return facts.length > 0 && facts;
    },
  };
}

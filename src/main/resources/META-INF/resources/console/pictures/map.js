// The map of a query: its rows as points or cells, over the land and the boxes of the files that it read and skipped.

import { byId, element, show } from '../dom.js';
import { count, counted } from '../format.js';
import { coordinatesOf, isNumeric, measuresOf, titleOf } from '../result/columns.js';
import { onThemeChange } from '../theme.js';
import { AreaTool } from './area-tool.js';
import { LATITUDE, LONGITUDE } from './axes.js';
import { gridOf } from './cells.js';
import { canColour } from './colours.js';
import { d3 } from './d3.js';
import { countPlaced } from './dots.js';
import { LAND_NOTE, drawCoast, drawLand } from './land.js';
import { writeFilter } from './map-filter.js';
import { cellLayer, fileLayer, pointLayer } from './map-layers.js';
import { ColumnPicker } from './pickers.js';
import { Plot } from './plot.js';
import { numbersOf } from './values.js';

/** The view shows this many times the data's extent, and at least so many degrees. */
const SURROUNDINGS = 1.35;
const LEAST_DEGREES = 0.02;

const plot = new Plot(byId('map-plot'));
const marks = byId('map-marks');
const redraw = () => subject && draw(true);
const colourPicker = new ColumnPicker(byId('map-colour'), redraw);
const tool = new AreaTool(plot, async (area) => {
  const written = await writeFilter(area, subject);
  show(byId('map-hint'), written ? 'The filter is in the query. Run it to see the rows.' : 'No filter was written: the query must name just one table with these positions, or return them.');
});

let subject = null;

export function drawPicture(shown) {
  if (subject?.shown === shown) return;
  const { result, report } = shown;
  const coordinates = result && coordinatesOf(result.columns);
  const scans = report?.scans.filter(({ boxes }) => boxes) ?? [];
  const given = coordinates ? positionsOf(result, coordinates) : { xs: new Float64Array(), ys: new Float64Array() };
  const dots = { xs: gathered(given.xs), ys: given.ys };
  subject = { shown, coordinates, scans, dots, grid: gridOf(dots), longitudes: rangeOf(scans, given.xs) };
  marks.value = subject.grid.isOwn ? 'cells' : 'points';
  marks.parentNode.hidden = !coordinates;
  byId('map-files').parentNode.hidden = scans.length === 0 || !coordinates;
  tool.clear();
  hint();
  draw(false);
}

/** NaN for what is no position in degrees, such as a fill value. */
function positionsOf(result, { longitude, latitude }) {
  const [xs, ys] = [numbersOf(result, longitude), numbersOf(result, latitude)];
  const ifPlaced = (value, row) => (Math.abs(xs[row]) <= 720 && Math.abs(ys[row]) <= 90 ? value : NaN);
  return { xs: xs.map(ifPlaced), ys: ys.map(ifPlaced) };
}

/** From -180 to 180 or from 0 to 360, and further if the rows or the files go further, as a model's grid from 20 to 380 does. */
function rangeOf(scans, longitudes) {
  const edges = scans.flatMap(({ boxes }) => [...boxes.read, ...boxes.skipped]).flatMap(({ west, east }) => [west, east]);
  const [least = 0, most = 0] = d3.extent([...edges, ...d3.extent(longitudes)]);
  const start = most > 180 ? 0 : -180;
  return [Math.min(least, start), Math.max(most, start + 360)];
}

/** The longitudes from -180 or from 0, if that brings together what lies on both sides of a seam. */
function gathered(longitudes) {
  const span = (values) => d3.max(values) - d3.min(values);
  const from = (lowest) => longitudes.map((degrees) => degrees - 360 * Math.floor((degrees - lowest) / 360));
  return [from(-180), from(0)].find((other) => span(other) < span(longitudes) - 30) ?? longitudes;
}

/** The extents of the rows, or else of the files that were read, or else of the world. */
function extentsOf({ dots, scans }) {
  const boxes = scans.flatMap(({ boxes: { read } }) => read);
  return [[dots.xs, dots.ys], [boxes.flatMap(({ west, east }) => [west, east]), boxes.flatMap(({ south, north }) => [south, north])], [[-180, 180], [-90, 90]]]
    .map((axes) => axes.map((values) => d3.extent(values))).find(([[west]]) => west !== undefined);
}

/** An equirectangular view, true to scale at the middle of the data unless that is near a pole. */
function viewOf([[west, east], [south, north]], width, height) {
  const shrink = Math.max(0.4, Math.cos((((south + north) / 2) * Math.PI) / 180));
  const perPixel = Math.max(
    (Math.min(365, SURROUNDINGS * (east - west)) * shrink) / width,
    Math.min(182, Math.max(LEAST_DEGREES, SURROUNDINGS * (north - south))) / height);
  const [wide, high] = [(perPixel * width) / shrink / 2, (perPixel * height) / 2];
  const slack = Math.max(0, 90 - high);
  const [longitude, latitude] = [(west + east) / 2, Math.max(-slack, Math.min(slack, (south + north) / 2))];
  return [[longitude - wide, longitude + wide], [latitude - high, latitude + high]];
}

/** A scale for each time that the world comes round within the view, wherever the longitudes of the land and the data start. */
function copiesOf(x) {
  const [west, east] = x.domain();
  const [least, most] = d3.extent([-180, 360, ...subject.longitudes]);
  return d3.range(Math.ceil((west - most) / 360), Math.floor((east - least) / 360) + 1)
    .map((turn) => x.copy().domain([west - 360 * turn, east - 360 * turn]));
}

function rowLayer({ shown: { result }, coordinates, dots, grid }) {
  const asCells = marks.value === 'cells';
  const columns = result.columns.filter((column) => (asCells ? isNumeric : canColour)(column));
  const tint = colourPicker.offer(columns, measuresOf(result.columns)[0], asCells ? 'number of rows' : 'none');
  return (asCells ? cellLayer : pointLayer)(result, coordinates, dots, tint, grid);
}

function draw(keepView) {
  const { shown: { result, report }, coordinates, scans, dots } = subject;
  if (!coordinates) colourPicker.offer([]);
  const layers = [
    scans.length > 0 && (byId('map-files').checked || !coordinates) && fileLayer(scans, report.state),
    coordinates && rowLayer(subject),
  ].filter(Boolean);
  const placed = countPlaced(dots);
  const missing = coordinates ? result.rows.length - placed : 0;
  show(byId('map-legend'), layers.toReversed().map(({ legend }) => legend), LAND_NOTE,
    missing > 0 && element('span.muted', `${count(missing)} of ${counted(result.rows.length, 'row')} with no position in degrees`));
  const extents = extentsOf(subject);
  const title = (axis) => (coordinates ? titleOf(coordinates[axis]) : scans[0].boxes[axis]);
  plot.show({
    label: `Map of ${coordinates ? counted(placed, 'row') : 'the files'}.`,
    x: { kind: LONGITUDE, title: title('longitude') },
    y: { kind: LATITUDE, title: title('latitude') },
    ground: 'sea',
    domains: (width, height) => viewOf(extents, width, height),
    limits: (x, y) => ({ least: Math.min(1, x.range()[1] / (x(365) - x(0))), extent: [[-Infinity, y(90)], [Infinity, y(-90)]] }),
    draw(context, x, y) {
      const copies = copiesOf(x);
      drawLand(context, copies, y);
      for (const layer of layers) copies.forEach((copy) => layer.draw(context, copy, y));
      drawCoast(context, copies, y, marks.value === 'cells' ? 'text' : 'coast');
    },
    facts: (place, x, y) => layers.toReversed().flatMap((layer) => copiesOf(x).map((copy) => layer.facts(place, copy, y))).find(Boolean),
  }, { keepView });
}

function hint() {
  const shape = byId('map-tools').querySelector(':checked').value;
  tool.shape = shape || null;
  show(byId('map-hint'), shape && `Drag a ${shape} to filter the query, or press Enter for one in the middle.`);
}

byId('map-tools').addEventListener('change', hint);
marks.addEventListener('change', redraw);
byId('map-files').addEventListener('change', redraw);
onThemeChange(redraw);

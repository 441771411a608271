// The chart of a result: a time series, a depth profile, a scatter plot or a histogram.

import { byId, element, show } from '../dom.js';
import { count, counted } from '../format.js';
import { depthOf, isCategory, isNumeric, isTime, measuresOf, titleOf } from '../result/columns.js';
import { colour, onThemeChange } from '../theme.js';
import { NUMBER, TIME, around } from './axes.js';
import { binsOf } from './bins.js';
import { byColumn, canColour } from './colours.js';
import { d3 } from './d3.js';
import { countPlaced, drawDots, nearestDot } from './dots.js';
import { ColumnPicker } from './pickers.js';
import { Plot } from './plot.js';
import { factsOf, numbersOf, valuesOf } from './values.js';

const MOST_JOINED = 10_000;

const plot = new Plot(byId('chart-plot'));
const kinds = byId('chart-kind');
const [xPicker, yPicker, colourPicker] = ['x', 'y', 'colour'].map((name) => new ColumnPicker(byId(`chart-${name}`), draw));

let result;
let chosenKind;

export function drawPicture(shown) {
  if (result === shown.result) return;
  result = shown.result;
  draw();
}

/** For each kind that the columns allow, the best first: the columns that each axis offers, and the one that it starts with. */
function choicesFor(columns) {
  const [numeric, times, depth] = [columns.filter(isNumeric), columns.filter(isTime), depthOf(columns)];
  const [first, second] = new Set([...measuresOf(columns), ...numeric.filter((column) => column !== depth), ...numeric]);
  return {
    series: times.length > 0 && { x: [times, times[0]], y: [numeric, first] },
    profile: second && { x: [numeric, first], y: [numeric, depth ?? second], unlikely: !depth },
    scatter: second && { x: [numeric, first], y: [numeric, second] },
    histogram: { x: [[...numeric, ...times], first], y: [[]] },
  };
}

function draw({ keepView } = {}) {
  const choices = choicesFor(result.columns);
  const kind = choices[chosenKind] ? chosenKind : Object.keys(choices).find((name) => choices[name] && !choices[name].unlikely);
  for (const option of kinds.options) option.disabled = !choices[option.value];
  kinds.value = kind;
  const [x, y] = [xPicker.offer(...choices[kind].x), yPicker.offer(...choices[kind].y)];
  const tint = colourPicker.offer(y ? result.columns.filter(canColour) : [], undefined, 'none');
  const { scene, placed, legend = [] } = y ? dotScene(kind, x, y, tint) : histogramScene(x);
  const label = `${kinds.selectedOptions[0].text} of ${[y, x].filter(Boolean).map(titleOf).join(' and ')}, from ${counted(placed, 'row')}.`;
  const missing = result.rows.length - placed;
  show(byId('chart-legend'), legend,
    element('span.muted.end', counted(placed, 'row'), missing > 0 && `; ${count(missing)} more with no finite value`));
  plot.show({ ...scene, label, ground: 'card' }, { keepView });
}

const axisOf = (column) => ({ kind: isTime(column) ? TIME : NUMBER, title: titleOf(column) });

function dotScene(kind, x, y, tint) {
  const dots = { xs: numbersOf(result, x), ys: numbersOf(result, y) };
  const colours = byColumn(result, tint);
  const lines = kind === 'scatter' ? [] : linesAlong(kind === 'series' ? dots.xs : dots.ys, tint);
  const scene = {
    x: axisOf(x),
    y: axisOf(y),
    domains: () => [around(dots.xs), kind === 'profile' ? around(dots.ys).reverse() : around(dots.ys)],
    draw(context, across, up) {
      const line = d3.line((row) => across(dots.xs[row]), (row) => up(dots.ys[row]))
        .defined((row) => !Number.isNaN(dots.xs[row] + dots.ys[row])).context(context);
      Object.assign(context, { lineWidth: 1.5, lineJoin: 'round' });
      for (const rows of lines) {
        context.strokeStyle = tint && !isCategory(tint) ? colour('edge') : colours.palette[colours.indexes[rows[0]]];
        context.beginPath();
        line(rows);
        context.stroke();
      }
      drawDots(context, dots, colours, across, up);
    },
    facts(place, across, up) {
      const row = nearestDot(dots, place, across, up);
      return row >= 0 && factsOf(result, row, [x, y, tint]);
    },
  };
  return { scene, placed: countPlaced(dots), legend: colours.legend };
}

/** The rows of each category in order; or none, if a line would suggest an order that the rows do not have. */
function linesAlong(positions, tint) {
  if (positions.length > MOST_JOINED) return [];
  const categories = tint && isCategory(tint) ? valuesOf(result, tint) : [];
  const rows = d3.sort(d3.range(positions.length).filter((row) => !Number.isNaN(positions[row])), (row) => positions[row]);
  const lines = [...d3.group(rows, (row) => categories[row]).values()];
  return lines.some((line) => d3.pairs(line).some(([one, next]) => positions[one] === positions[next])) ? [] : lines;
}

function histogramScene(column) {
  const numbers = numbersOf(result, column).filter((value) => !Number.isNaN(value));
  const bins = binsOf(numbers, isTime(column));
  const written = (edge) => (isTime(column) ? new Date(edge).toISOString().replace(/(\.000)?Z$/, '') : String(edge));
  const scene = {
    x: axisOf(column),
    y: { kind: NUMBER, title: 'rows' },
    domains: () => [around(bins.flatMap(({ x0, x1 }) => [x0, x1])), [0, 1.05 * (d3.max(bins, ({ length }) => length) ?? 1)]],
    draw(context, across, up) {
      context.fillStyle = colour('accent');
      for (const { x0, x1, length } of bins.filter((bin) => bin.length > 0)) {
        // One row among thousands still shows.
        const height = Math.max(1.5, up(0) - up(length));
        context.fillRect(across(x0) + 0.5, up(0) - height, Math.max(1, across(x1) - across(x0) - 1), height);
      }
    },
    facts([left], across) {
      const bin = bins.find(({ x0, x1 }) => across(x0) <= left && left < across(x1));
      return bin && [['from', written(bin.x0)], ['below', written(bin.x1)], ['rows', count(bin.length)]];
    },
  };
  return { scene, placed: numbers.length };
}

kinds.addEventListener('change', () => {
  chosenKind = kinds.value;
  xPicker.forget();
  yPicker.forget();
  draw();
});
onThemeChange(() => result && draw({ keepView: true }));

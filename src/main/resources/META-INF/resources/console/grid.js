// The result grid. Only the cells in view exist, so a result's size costs the page nothing.

import { byId, element, show } from './dom.js';
import { cellsOf } from './result-reader.js';

const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 44;
const GUTTER = 56;
const SPARE_ROWS = 6;
const SAMPLED_ROWS = 100;
const WIDEST_COLUMN = 48;
const LONGEST_PREVIEW = 100_000;
const NUMERIC = /^(\w*INT|INTEGER|REAL|DOUBLE|DECIMAL\(.*\))$/;

const grid = byId('grid');
let result = null;
let columns = [];
let active = { row: 0, column: 0 };
let drawing = false;

/** Shows a ResultReader's rows; call it again as they grow. */
export function showRows(shown) {
  grid.hidden = false;
  if (result === shown) return drawSoon();
  result = shown;
  columns = measure(shown);
  active = { row: 0, column: 0 };
  draw();
  grid.scrollTo(0, 0);
}

export function clear() {
  result = null;
  show(grid);
  show(byId('cell'));
}

function measure({ columns: fields, rows }) {
  const sample = rows.slice(0, SAMPLED_ROWS).map(cellsOf);
  let left = GUTTER;
  return fields.map(({ name, type }, index) => {
    const longest = Math.max(name.length, type.length * 0.85, ...sample.map((row) => row[index]?.length ?? 4));
    // Later rows may be longer than the sample.
    const spare = rows.length > SAMPLED_ROWS ? 2 : 0;
    const width = Math.ceil((Math.min(longest, WIDEST_COLUMN) + spare) * 7.3) + 30;
    left += width;
    return { name, type, index, width, left: left - width, align: NUMERIC.test(type) ? 'number' : '' };
  });
}

function drawSoon() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    draw();
  });
}

function draw() {
  if (!result) return;
  const { scrollTop, scrollLeft, clientHeight, clientWidth } = grid;
  const inView = columns.filter(({ left, width }) => left + width > scrollLeft && left < scrollLeft + clientWidth);
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const rows = result.rows.slice(first, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
  const style = {
    height: `${HEADER_HEIGHT + result.rows.length * ROW_HEIGHT}px`,
    width: `${columns.at(-1).left + columns.at(-1).width}px`,
  };
  grid.replaceChildren(element('div.sheet', { role: 'rowgroup', style },
    element('div.head', { role: 'row', 'aria-rowindex': 1 },
      inView.map((column) => cell(column, { role: 'columnheader', title: `${column.name} ${column.type}` },
        column.name, element('small', column.type)))),
    rows.map((row, offset) => drawRow(cellsOf(row), first + offset, inView))));
  grid.ariaRowCount = result.rows.length + 1;
  grid.ariaColCount = columns.length;
  const selected = grid.querySelector('[aria-selected]');
  if (selected) grid.setAttribute('aria-activedescendant', selected.id);
  else grid.removeAttribute('aria-activedescendant');
}

function drawRow(values, row, inView) {
  const style = { top: `${HEADER_HEIGHT + row * ROW_HEIGHT}px` };
  return element('div', { role: 'row', 'aria-rowindex': row + 2, 'data-number': row + 1, style },
    inView.map((column) => cell(column, {
      role: 'gridcell',
      id: `cell-${row}-${column.index}`,
      'aria-selected': row === active.row && column.index === active.column,
      onclick: () => select(row, column.index),
    }, values[column.index]?.slice(0, 4 * WIDEST_COLUMN).replace(/\r\n?|\n/g, '↵') ?? element('span.null', 'NULL'))));
}

function cell({ align, index, left, width }, ...parts) {
  const style = { left: `${left}px`, width: `${width}px` };
  return element(`div.${align}`, { 'aria-colindex': index + 1, style }, ...parts);
}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const activeText = () => cellsOf(result.rows[active.row])[active.column] ?? 'NULL';

function select(row, column) {
  active = { row: clamp(row, 0, result.rows.length - 1), column: clamp(column, 0, columns.length - 1) };
  const { name, left, width } = columns[active.column];
  const text = activeText();
  show(byId('cell'), element('span.muted', name), element('code', text.slice(0, LONGEST_PREVIEW)),
    text.length > LONGEST_PREVIEW ? '… (copy the cell for the rest)' : '');
  const top = active.row * ROW_HEIGHT;
  grid.scrollTo(
    Math.min(Math.max(grid.scrollLeft, left + width - grid.clientWidth), left - GUTTER),
    Math.min(Math.max(grid.scrollTop, top + ROW_HEIGHT + HEADER_HEIGHT - grid.clientHeight), top));
  draw();
}

grid.addEventListener('keydown', (event) => {
  const page = Math.floor((grid.clientHeight - HEADER_HEIGHT) / ROW_HEIGHT);
  const far = event.ctrlKey || event.metaKey;
  const step = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    PageUp: [-page, 0], PageDown: [page, 0],
    Home: [far ? -Infinity : 0, -Infinity], End: [far ? Infinity : 0, Infinity],
  }[event.key];
  if (!step || event.altKey || !result?.rows.length) return;
  event.preventDefault();
  select(active.row + step[0], active.column + step[1]);
});

document.addEventListener('copy', (event) => {
  if (document.activeElement !== grid || !result?.rows.length || !getSelection().isCollapsed) return;
  event.preventDefault();
  event.clipboardData.setData('text/plain', activeText());
});

grid.addEventListener('scroll', drawSoon);
new ResizeObserver(drawSoon).observe(grid);

// The result grid. Only the cells in view exist, so a result's size costs the page nothing.

import { badge, byId, element, show } from '../dom.js';
import { counted } from '../format.js';
import { GUTTER, GridColumns } from './grid-columns.js';
import { cellsOf } from './result-reader.js';

const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 44;
const SPARE_ROWS = 6;
const LONGEST_PREVIEW = 100_000;
const RESIZE_STEP = 24;

const grid = byId('grid');
const head = element('div.head', { role: 'row', 'aria-rowindex': 1 });
const sheet = element('div.sheet', { role: 'rowgroup' }, head);
grid.append(sheet);

let result = null;
let columns;
let active;
let drawing = false;

/** Shows a ResultReader's rows; call it again as they grow. */
export function showRows(shown) {
  if (result !== shown) {
    result = shown;
    columns = new GridColumns(shown.columns);
    active = { row: 0, column: 0 };
    grid.scrollTo(0, 0);
  }
  if (shown.report || shown.overflowed) draw();
  else drawSoon();
}

export function clear() {
  result = null;
  head.replaceChildren();
  sheet.replaceChildren(head);
  grid.removeAttribute('aria-activedescendant');
  show(byId('cell'));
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
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const rows = result.rows.slice(first, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS).map(cellsOf);
  columns.makeRoom(rows, scrollLeft, scrollLeft + clientWidth);
  const inView = columns.between(scrollLeft, scrollLeft + clientWidth);
  Object.assign(sheet.style, { height: `${HEADER_HEIGHT + result.rows.length * ROW_HEIGHT}px`, width: `${columns.width}px` });
  head.replaceChildren(...inView.map(drawHeading));
  sheet.replaceChildren(head, ...rows.map((cells, offset) => drawRow(cells, first + offset, inView)));
  grid.ariaRowCount = result.rows.length + 1;
  grid.ariaColCount = columns.all.length;
  const selected = grid.querySelector('[aria-selected]');
  if (selected) grid.setAttribute('aria-activedescendant', selected.id);
  else grid.removeAttribute('aria-activedescendant');
}

function drawHeading(column) {
  return cell(column, { role: 'columnheader', title: [column.name, column.long_name, column.kind].filter(Boolean).join('\n') },
    column.name, element('small', column.kind),
    element('i.handle', { title: 'Drag to resize; double-click to fit', onpointerdown: (event) => startResizing(column, event) }));
}

function drawRow(values, row, inView) {
  const style = { top: `${HEADER_HEIGHT + row * ROW_HEIGHT}px` };
  return element('div', { role: 'row', 'aria-rowindex': row + 2, 'data-number': row + 1, style },
    inView.map((column) => cell(column, {
      role: 'gridcell',
      id: `cell-${row}-${column.index}`,
      'aria-selected': row === active.row && column.index === active.column,
      onclick: () => select(row, column.index),
    }, values[column.index] === null ? element('span.null', 'NULL') : columns.textIn(column, values[column.index]))));
}

function cell({ align, index, left, width }, ...parts) {
  const style = { left: `${left}px`, width: `${width}px` };
  return element(`div.${align}`, { 'aria-colindex': index + 1, style }, ...parts);
}

/** The column whose handle was last pressed. The grid takes the pointer, because the handle is drawn anew as it moves. */
let resizing = null;

function startResizing(column, { clientX, pointerId }) {
  resizing = { column, origin: clientX - column.width };
  grid.setPointerCapture(pointerId);
}

function resize(column, width) {
  columns.resize(column, width);
  draw();
}

grid.addEventListener('pointerdown', () => { resizing = null; }, { capture: true });
grid.addEventListener('pointermove', ({ clientX, pointerId }) => {
  if (resizing && grid.hasPointerCapture(pointerId)) resize(resizing.column, clientX - resizing.origin);
});
grid.addEventListener('dblclick', () => resizing && resize(resizing.column, null));

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const activeValue = () => cellsOf(result.rows[active.row])[active.column];

function detailOf({ name, type }, value) {
  if (value === null) return [element('span.muted', name), badge('plain', 'NULL: no value')];
  const about = type === 'VARCHAR' ? `${name}: text of ${counted([...value].length, 'character')}` : name;
  return [element('span.muted', about), element('code', value.slice(0, LONGEST_PREVIEW)),
    value.length > LONGEST_PREVIEW && '… (copy the cell for the rest)'];
}

function select(row, column) {
  active = { row: clamp(row, 0, result.rows.length - 1), column: clamp(column, 0, columns.all.length - 1) };
  const selected = columns.all[active.column];
  show(byId('cell'), detailOf(selected, activeValue()));
  const top = active.row * ROW_HEIGHT;
  // Twice, since what comes into view may widen the columns.
  for (let pass = 0; pass < 2; pass++) {
    grid.scrollTo(
      Math.min(Math.max(grid.scrollLeft, selected.left + selected.width - grid.clientWidth), selected.left - GUTTER),
      Math.min(Math.max(grid.scrollTop, top + ROW_HEIGHT + HEADER_HEIGHT - grid.clientHeight), top));
    draw();
  }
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
  const column = columns.all[active.column];
  if (event.shiftKey && Math.abs(step[1]) === 1) resize(column, column.width + RESIZE_STEP * step[1]);
  else select(active.row + step[0], active.column + step[1]);
});

document.addEventListener('copy', (event) => {
  if (document.activeElement !== grid || !result?.rows.length || !getSelection().isCollapsed) return;
  event.preventDefault();
  event.clipboardData.setData('text/plain', activeValue() ?? '');
});

grid.addEventListener('scroll', drawSoon);
new ResizeObserver(drawSoon).observe(grid);

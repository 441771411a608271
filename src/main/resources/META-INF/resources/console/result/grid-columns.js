// The widths of the grid's columns. Each widens to hold what comes into view, until the user sets its width.

import { fitted, oneLine, spelledOut } from './cell-text.js';
import { isNumeric } from './columns.js';

export const GUTTER = 56;
const PADDING = 25;
const NARROWEST = 44;
const WIDEST = 2400;
/** Any number fits in this; longer text is cut. */
const WIDEST_UNASKED = 380;
const LONGEST_DRAWN = 400;

const ruler = document.createElement('canvas').getContext('2d');
ruler.font = `12px ${getComputedStyle(document.documentElement).getPropertyValue('--mono')}`;
const widthOf = (text) => Math.ceil(ruler.measureText(spelledOut(text)).width) + PADDING;

const drawable = (value) => oneLine(value.slice(0, LONGEST_DRAWN));

export class GridColumns {
  constructor(fields) {
    this.all = fields.map((field, index) => {
      const kind = [field.type, field.units].filter(Boolean).join(' · ');
      const heading = Math.max(widthOf(field.name), Math.ceil(widthOf(kind) * 0.9));
      return { ...field, index, kind, natural: Math.min(heading, WIDEST_UNASKED), chosen: null, align: isNumeric(field) ? 'number' : '' };
    });
    this.#place();
  }

  get width() {
    return this.all.at(-1).left + this.all.at(-1).width;
  }

  between(from, to) {
    return this.all.filter(({ left, width }) => left + width > from && left < to);
  }

  /** Widens the columns between two places, where need be, for rows of cells. */
  makeRoom(rows, from, to) {
    for (const column of this.between(from, to)) {
      const needed = Math.max(...rows.map((cells) => widthOf(drawable(cells[column.index] ?? 'NULL'))));
      column.natural = Math.max(column.natural, Math.min(needed, WIDEST_UNASKED));
    }
    this.#place();
  }

  /** With null, the column fits its values again. */
  resize(column, width) {
    column.chosen = width === null ? null : Math.max(NARROWEST, Math.min(width, WIDEST));
    this.#place();
  }

  textIn(column, value) {
    return fitted(drawable(value), (text) => widthOf(text) <= column.width);
  }

  #place() {
    let left = GUTTER;
    for (const column of this.all) {
      column.left = left;
      column.width = column.chosen ?? column.natural;
      left += column.width;
    }
  }
}

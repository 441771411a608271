// The menus that choose a picture's columns. A choice holds for later results that have a column of that name.

import { element, show } from '../dom.js';

export class ColumnPicker {
  #select;
  #columns = [];
  /** A name, null for none, or undefined until the user has chosen. */
  #chosen;

  constructor(select, onChange) {
    this.#select = select;
    select.addEventListener('change', () => {
      this.#chosen = this.column?.name ?? null;
      onChange();
    });
  }

  get column() {
    return this.#columns[this.#select.selectedIndex];
  }

  forget() {
    this.#chosen = undefined;
  }

  /** Hidden if there are no columns. With `none`, the words for choosing no column. */
  offer(columns, usual, none) {
    const before = this.column;
    this.#columns = none ? [undefined, ...columns] : columns;
    show(this.#select, this.#columns.map((column) => element('option', column?.name ?? none)));
    const named = (column) => this.#chosen !== undefined && (column?.name ?? null) === this.#chosen;
    // Two columns may share a name.
    const kept = this.#columns.includes(before) && named(before) ? this.#columns.indexOf(before) : this.#columns.findIndex(named);
    this.#select.selectedIndex = kept >= 0 ? kept : Math.max(0, this.#columns.indexOf(usual));
    this.#select.parentNode.hidden = columns.length === 0;
    return this.column;
  }
}

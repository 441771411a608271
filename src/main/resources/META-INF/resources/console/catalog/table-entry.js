// A table or a view in the catalog. Choosing its name, or a column's, types that into the editor.

import { badge, element, progressBar, show } from '../dom.js';
import { insert } from '../editor/editor.js';
import { bytes, counted, moment } from '../format.js';
import { workOn } from '../run/progress.js';
import { highlighted } from '../sql/highlight.js';
import { quoted } from '../sql/tokens.js';
import { watchTable } from './schema.js';

export const inserter = (text, ...label) => element('button.quiet.insert', { onclick: () => insert(text) }, ...label);

export class TableEntry {
  isDescribed = false;
  #summary = element('div');
  #columnList = element('div');
  #columns = [];
  #columnsKey;
  #wanted = '';
  #openedByFilter = false;
  #watches = 0;

  constructor(name, open) {
    this.name = name;
    show(this.#summary, element('p.muted', 'Reading…'));
    this.element = element('details', { 'data-name': name, open, ontoggle: () => this.#openedByFilter || this.reload() },
      element('summary', element('code', name)), element('div.inside', this.#summary, this.#columnList));
  }

  get hasColumns() {
    return this.#columns.length > 0;
  }

  reload() {
    const watch = ++this.#watches;
    this.isDescribed &&= this.element.open;
    if (!this.element.open) return;
    watchTable(this.name, (table) => this.show(table), () => watch === this.#watches).catch((problem) => this.fail(problem));
  }

  show(table) {
    this.isDescribed = true;
    show(this.#summary, summaryView(table));
    // Columns that are drawn again would lose the focus.
    const key = JSON.stringify(table.columns);
    if (key !== this.#columnsKey) {
      this.#columnsKey = key;
      this.#columns = table.columns.map((column) => ({ words: wordsOf(column), element: columnView(column) }));
      show(this.#columnList, this.#columns.map((column) => column.element));
    }
    this.filter(this.#wanted);
  }

  fail(problem) {
    show(this.#summary, element('p.problem', problem.message));
  }

  /** Shows all of a table whose name holds the text, and of any other the columns that do. */
  filter(wanted) {
    this.#wanted = wanted;
    const named = this.name.toLowerCase().includes(wanted);
    for (const column of this.#columns) column.element.hidden = !named && !column.words.includes(wanted);
    const byColumn = !named && this.#columns.some((column) => !column.element.hidden);
    this.element.hidden = !named && !byColumn;
    if (byColumn ? !this.element.open : this.#openedByFilter) {
      this.#openedByFilter = byColumn;
      this.element.open = byColumn;
    }
  }
}

const wordsOf = ({ name, long_name: longName, standard_name: standardName, comment }) =>
  [name, longName, standardName, comment].join('\n').toLowerCase();

function columnView({ name, type, units, long_name: longName, comment }) {
  const about = comment ?? (longName === name ? null : longName);
  return inserter(quoted(name), element('code', name), units && element('span.units', units), element('small', type),
    about && element('span.about', about));
}

function summaryView(table) {
  const { name, kind, rows, fileCount, comment, definition, clusterBy, refreshed, stale, staleReason, error } = table;
  // A CSV file's rows are not known until it has been read.
  const size = [rows >= 0 && counted(rows, 'row'), counted(fileCount, 'file'), bytes(table.bytes)].filter(Boolean).join(' · ');
  const work = workOn(table);
  // With no file yet, the counts are unknown rather than zero.
  const extent = kind === 'VIEW' ? 'View, computed by each query' : error && fileCount === 0 ? 'Size unknown' : size;
  return [
    inserter(quoted(name), { title: 'Insert its name' }, element('span.muted', extent)),
    comment && element('p', comment),
    kind === 'MATERIALIZED_VIEW' && element('p', badge('info', 'materialized'), stale && badge('warn', 'stale')),
    staleReason && element('p.toned.warn', `Stale: ${staleReason}`),
    refreshed && element('p.muted', `As of ${moment(refreshed)}`),
    clusterBy.length > 0 && element('p.muted', `Clustered by ${clusterBy.join(', ')}`),
    work ? [progressBar(`Work on ${name}`, work.fraction), element('p.muted', work.text)] : error && element('p.problem', error.detail),
    definition && element('code.definition', highlighted(definition)),
  ];
}

// The list of tables, views and functions, and its filter.

import { byId, element, show } from '../dom.js';
import { counted } from '../format.js';
import { functionGroups } from './functions.js';
import { describe, loadSchema, onSchemaChange, schema } from './schema.js';
import { TableEntry } from './table-entry.js';

const SEARCHERS = 2;

const catalog = byId('catalog');
const filter = byId('filter');

/** They outlive a reload, so that the list keeps its height and its place. */
let entries = new Map();

const wanted = () => filter.value.trim().toLowerCase();

function list() {
  show(byId('catalog-problem'), schema.problem?.message);
  if (schema.problem) return;
  const opened = entries.size === 0 ? schema.tables.find((name) => !schema.views.includes(name)) : null;
  entries.forEach((entry) => entry.reload());
  entries = new Map(schema.tables.map((name) => [name, entries.get(name) ?? new TableEntry(name, name === opened)]));
  const { scrollTop } = catalog;
  const elements = (ofViews) => schema.tables.filter((name) => schema.views.includes(name) === ofViews).map((name) => entries.get(name).element);
  const tables = elements(false);
  show(byId('tables'), element('h2', 'Tables'), tables.length > 0 ? tables : element('p.muted', 'The data folder has no tables.'));
  show(byId('views'), schema.views.length > 0 && [element('h2', 'Views'), elements(true)]);
  applyFilter();
  catalog.scrollTop = scrollTop;
}

let searches = 0;

/** Names match at once, and columns as each table is described. */
async function applyFilter() {
  const text = wanted();
  const search = ++searches;
  show(byId('functions'), functionGroups(text));
  entries.forEach((entry) => entry.filter(text));
  const waiting = text ? [...entries.values()].filter((entry) => !entry.isDescribed) : [];
  let left = waiting.length;
  const note = () => {
    const found = catalog.querySelector('details:not([hidden])');
    const unread = [...entries.values()].filter((entry) => !entry.hasColumns).length;
    const outcome = [!found && 'Nothing matches.', unread > 0 && `The columns of ${counted(unread, 'table')} could not be read.`];
    show(byId('filter-note'), left > 0 ? `Looking for columns in ${counted(left, 'table')}…` : text !== '' && outcome.filter(Boolean).join(' '));
  };
  note();
  await Promise.all(Array.from({ length: SEARCHERS }, async () => {
    for (let entry; search === searches && (entry = waiting.shift());) {
      await describe(entry.name).then((table) => entry.show(table), (problem) => entry.fail(problem));
      left--;
      if (search === searches) note();
    }
  }));
}

onSchemaChange(list);
filter.addEventListener('input', applyFilter);
byId('refresh').addEventListener('click', loadSchema);

// The list of tables and functions. Choosing a name types it into the editor.

import { json } from './api.js';
import { badge, byId, element, show } from './dom.js';
import { insert } from './editor.js';
import { offerExamples } from './examples.js';
import { bytes, counted } from './format.js';
import { quoted } from './sql.js';
import { askIfUnauthorized } from './token-dialog.js';

export async function loadCatalog() {
  try {
    const [tables, functions, plugins] = await Promise.all(['tables', 'functions', 'plugins'].map((path) => json(path)));
    show(byId('catalog-problem'));
    fill('tables', tables.map(tableView), 'The data folder has no tables.');
    fill('functions', [
      ...plugins.map((plugin) => groupView(`${plugin.name} ${plugin.version}`, plugin.functions, plugin.error)),
      groupView('Defined in SQL', functions.filter(({ plugin }) => !plugin)),
    ].filter(Boolean), 'No plugins are installed.');
    applyFilter();
    offerExamples(tables, functions.map(({ name }) => name));
  } catch (problem) {
    show(byId('catalog-problem'), problem.message);
    askIfUnauthorized(problem);
  }
}

function fill(id, views, whenEmpty) {
  byId(id).replaceChildren(element('div', views.length > 0 ? views : element('p.muted', whenEmpty)));
}

const inserter = (text, ...label) => element('button.quiet.insert', { onclick: () => insert(text) }, ...label);

/** Describing a table opens all its files, so that waits until someone looks. */
function tableView(name, index) {
  const inside = element('div.inside', element('p.muted', 'Reading…'));
  const ontoggle = async ({ target }) => {
    if (!target.open) return;
    const parts = await json(`tables/${encodeURIComponent(name)}?files=0`)
      .then(describe, (problem) => element('p.problem', problem.message));
    inside.replaceChildren(element('div', parts));
  };
  return element('details', { 'data-name': name, open: index === 0, ontoggle },
    element('summary', element('code', name)), inside);
}

function describe({ name, columns, rows, fileCount, bytes: total, indexing, error }) {
  // A CSV file's rows are not known until it has been read.
  const size = [rows >= 0 && counted(rows, 'row'), counted(fileCount, 'file'), bytes(total)];
  return [
    inserter(quoted(name), { title: 'Insert the name of the table' }, element('span.muted', size.filter(Boolean).join(' · '))),
    indexing && element('p.muted', `Indexing: ${counted(indexing.filesRead, 'file')} read, of ${counted(indexing.filesListed, 'file')} listed`),
    error && element('p.problem', error.detail),
    columns.map((column) => inserter(quoted(column.name), element('code', column.name), element('small', column.type))),
  ];
}

function groupView(title, functions, error = null) {
  return (functions.length > 0 || error) && element('div',
    element('h3', title), error && element('p.problem', error), functions.map(functionView));
}

function functionView({ name, arguments: parameters, varargs, returnType, description, hooks, body }) {
  const signature = parameters.map((each) => `${each.name} ${each.type}`).join(', ') + (varargs ? '…' : '');
  return element('details', { 'data-name': name },
    element('summary', element('code', name), hooks.length > 0 && badge('good', counted(hooks.length, 'hook'))),
    element('div.inside',
      description && element('p', description),
      inserter(`${quoted(name)}(${parameters.map((each) => quoted(each.name)).join(', ')})`,
        element('code.muted', `(${signature}) → ${returnType}`)),
      body && element('p', element('code', body)),
      element('p', hooks.map((hook) => badge('good', hook)))));
}

function applyFilter() {
  const wanted = byId('filter').value.trim().toLowerCase();
  for (const entry of byId('catalog').querySelectorAll('[data-name]')) {
    entry.hidden = !entry.dataset.name.toLowerCase().includes(wanted);
  }
}

byId('filter').addEventListener('input', applyFilter);
byId('refresh').addEventListener('click', loadCatalog);

// The queries that were run in this browser, newest first. Choosing one only puts it in the editor.

import { byId, element, show } from '../dom.js';
import { moment } from '../format.js';
import { fitted } from '../result/cell-text.js';
import { highlighted } from '../sql/highlight.js';
import { stored } from '../stored.js';
import * as editor from './editor.js';

const MOST_ENTRIES = 200;
const MOST_CHARACTERS = 1_000_000;
const PREVIEW_CHARACTERS = 300;

const entries = stored('localStorage', 'history', []);
const menu = byId('history');

export function remember(sql, outcome, tone = '') {
  if (sql.length > MOST_CHARACTERS) return;
  let characters = 0;
  entries.set([{ sql, outcome, tone, time: Date.now() }, ...entries.get().filter((entry) => entry.sql !== sql)]
    .filter((entry, index) => index < MOST_ENTRIES && (characters += entry.sql.length) <= MOST_CHARACTERS));
}

/** Puts a query in the editor. Text that it replaces, and that was never run, is kept here. */
export function open(sql) {
  const draft = editor.text();
  if (draft.trim() && draft !== sql && !entries.get().some((entry) => entry.sql === draft)) remember(draft, 'Not run');
  editor.replace(sql);
  editor.focus();
}

function entryView({ sql, outcome, tone, time }) {
  const onclick = () => {
    menu.hidePopover();
    open(sql);
  };
  return element('button.entry', { onclick },
    element('code', highlighted(fitted(sql, ({ length }) => length <= PREVIEW_CHARACTERS))),
    element('small', element(`span.toned.${tone}`, outcome), ` · ${moment(time)}`));
}

function list() {
  const wanted = byId('history-filter').value.trim().toLowerCase();
  const found = entries.get().filter(({ sql }) => sql.toLowerCase().includes(wanted));
  show(byId('history-entries'), found.length > 0 ? found.map(entryView)
    : element('p.muted', wanted ? 'No query matches.' : 'The queries that you run are kept here, in this browser.'));
}

menu.addEventListener('beforetoggle', ({ newState }) => newState === 'open' && list());
byId('history-filter').addEventListener('input', list);
byId('clear-history').addEventListener('click', () => {
  entries.set([]);
  list();
});

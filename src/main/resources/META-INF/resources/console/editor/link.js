// A link that opens a query, and never runs it. The SQL is in the fragment, which no server sees.

import { byId } from '../dom.js';
import * as editor from './editor.js';
import { open } from './history.js';

const address = byId('link-address');

function openLinked() {
  const sql = new URLSearchParams(location.hash.slice(1)).get('sql');
  if (sql === null) return;
  open(sql);
  // Otherwise a reload would undo what is typed from now on.
  history.replaceState(null, '', location.pathname + location.search);
}

byId('link').addEventListener('beforetoggle', () => {
  address.value = `${new URL('.', location.href)}#${new URLSearchParams({ sql: editor.text() })}`;
  byId('copy-link').textContent = 'Copy';
});
address.addEventListener('focus', () => address.select());
byId('copy-link').addEventListener('click', ({ target }) => {
  address.select();
  // navigator.clipboard is missing on plain HTTP, off loopback.
  if (document.execCommand('copy')) target.textContent = 'Copied';
});

addEventListener('hashchange', openLinked);
openLinked();

// Asks for the token that requests carry.

import { token } from '../api.js';
import { byId, show } from '../dom.js';

const dialog = byId('token-dialog');

function open(reason) {
  show(byId('token-problem'), reason);
  byId('token').value = token.get();
  if (!dialog.open) dialog.showModal();
  byId('token').select();
}

export function askIfUnauthorized(problem) {
  if (problem.code === 'UNAUTHORIZED') open(token.get() ? `${problem.message}.` : 'The server needs a token for this.');
}

export function onTokenChange(listener) {
  byId('token-form').addEventListener('submit', (event) => {
    event.preventDefault();
    token.set(byId('token').value.trim());
    dialog.close();
    listener();
  });
}

byId('open-token').addEventListener('click', () => open());

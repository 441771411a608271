// What the page says of the query: its state, its progress, and why it failed.

import { byId, element, show } from '../dom.js';
import * as editor from '../editor/editor.js';
import { duration } from '../format.js';

export const elapsed = ({ millis }) => duration(millis.queue + millis.plan + millis.execute);

export function showStatus(status, tone = '', detail = '') {
  show(byId('status'), status);
  byId('status').className = `toned ${tone}`;
  show(byId('progress'), detail);
}

export function showProgress({ text, fraction }) {
  show(byId('progress'), text);
  if (fraction === null) byId('meter').removeAttribute('value');
  else byId('meter').value = fraction;
}

export function showBusy(busy) {
  const focused = document.activeElement;
  for (const button of document.querySelectorAll('#run, #explain, #downloads button')) button.disabled = busy;
  byId('cancel').disabled = !busy;
  byId('meter').hidden = !busy;
  byId('meter').removeAttribute('value');
  if (focused?.disabled) editor.focus();
}

export function problemView({ code, message, line, column }) {
  return [element('strong', code + (line ? ` at line ${line}, column ${column}` : '')), element('p', message)];
}

// Connects the page's controls and keys to what they do.

import './catalog/catalog.js';
import { loadSchema } from './catalog/schema.js';
import { onPluginInstalled } from './dialogs/plugin.js';
import { onTokenChange } from './dialogs/token.js';
import { byId } from './dom.js';
import './editor/examples.js';
import './editor/link.js';
import './menus.js';
import './run/download.js';
import { cancel, explain, run } from './run/runner.js';
import './theme.js';

byId('run').addEventListener('click', run);
byId('explain').addEventListener('click', explain);
byId('cancel').addEventListener('click', cancel);
for (const button of document.querySelectorAll('[data-close]')) {
  button.addEventListener('click', () => button.closest('dialog').close());
}

/** Whether Escape has something nearer to close or clear than the query. */
const escapeIsTaken = ({ defaultPrevented, target }) =>
  defaultPrevented || target.closest('#catalog, input, select') || document.querySelector(':popover-open');

document.addEventListener('keydown', (event) => {
  if (event.isComposing || document.querySelector('dialog[open]')) return;
  if (event.key === 'Escape' && !escapeIsTaken(event)) {
    cancel();
  } else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    (event.shiftKey ? explain : run)();
  }
});

onTokenChange(loadSchema);
onPluginInstalled(loadSchema);
loadSchema();

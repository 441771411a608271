// Connects the page's controls and keys to what they do.

import { loadCatalog } from './catalog.js';
import { byId } from './dom.js';
import { onPluginInstalled } from './plugin-dialog.js';
import { cancel, download, explain, run } from './runner.js';
import { onTokenChange } from './token-dialog.js';

const THEME = 'isinglass.theme';
const page = document.documentElement;

page.dataset.theme = localStorage.getItem(THEME) ?? '';
byId('theme').addEventListener('click', () => {
  const [system, other] = matchMedia('(prefers-color-scheme: dark)').matches ? ['dark', 'light'] : ['light', 'dark'];
  page.dataset.theme = (page.dataset.theme || system) === system ? other : '';
  localStorage.setItem(THEME, page.dataset.theme);
});

byId('run').addEventListener('click', run);
byId('explain').addEventListener('click', explain);
byId('cancel').addEventListener('click', cancel);
for (const button of byId('downloads').querySelectorAll('button')) {
  button.addEventListener('click', () => download(button.value));
}
for (const button of document.querySelectorAll('[data-close]')) {
  button.addEventListener('click', () => button.closest('dialog').close());
}

document.addEventListener('keydown', (event) => {
  if (event.isComposing || document.querySelector('dialog[open]')) return;
  if (event.key === 'Escape') {
    cancel();
  } else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    (event.shiftKey ? explain : run)();
  }
});

onTokenChange(loadCatalog);
onPluginInstalled(loadCatalog);
loadCatalog();

// The options of the next query. Their button names each one that is not at its default.

import { byId, show } from '../dom.js';

const form = byId('options');

const isChanged = (control) => (control.type === 'checkbox' ? control.checked !== control.defaultChecked : control.selectedIndex > 0);
const valueOf = (control) => (control.type === 'checkbox' ? control.checked : control.value);
const changed = () => [...form.elements].filter(isChanged);

export const chosenOptions = () => Object.fromEntries(changed().map((control) => [control.name, valueOf(control)]));

/** Whether a query's answer lacks the rows of some files. */
export const leftFilesOut = ({ options }, report) => options.skipDamagedFiles && report.scans.some(({ skippedFiles }) => skippedFiles.length > 0);

export function skipDamagedFiles() {
  form.elements.skipDamagedFiles.checked = true;
  summarize();
}

function summarize() {
  const words = changed().map((control) => control.dataset.changed ?? `${control.name} ${control.value}`);
  show(byId('changed-options'), words.length > 0 && words.join(', '));
}

form.addEventListener('change', summarize);

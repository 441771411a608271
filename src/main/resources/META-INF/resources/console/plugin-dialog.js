// Checks or installs a plugin's jar. An admin token typed here is not stored.

import { json, token } from './api.js';
import { badge, byId, element } from './dom.js';

const dialog = byId('plugin-dialog');
const outcome = byId('upload-outcome');

export function onPluginInstalled(listener) {
  byId('plugin-form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const dryRun = event.submitter.value === 'true';
    outcome.replaceChildren(element('p.muted', 'Checking the jar and its hooks…'));
    try {
      outcome.replaceChildren(summary(dryRun, await json(`plugins?dryRun=${dryRun}`, {
        method: 'POST',
        bearer: byId('admin-token').value.trim() || token.get(),
        headers: { 'Content-Type': 'application/java-archive' },
        body: byId('jar').files[0],
      })));
      if (!dryRun) listener();
    } catch (problem) {
      outcome.replaceChildren(element('div.problem', element('strong', problem.code), element('p', problem.message)));
    }
  });
}

function summary(dryRun, { name, version, functions, unverified }) {
  return element('div',
    element('p', badge('good', dryRun ? 'Passed, not installed' : 'Installed'), ` ${name} ${version}`),
    element('code.muted', functions.map((each) => each.name).join(', ')),
    unverified.map((hook) => element('p', badge('warn', 'Not verified'), ` ${hook.function}, ${hook.hook}: ${hook.reason}`)));
}

byId('open-plugins').addEventListener('click', () => dialog.showModal());
dialog.addEventListener('close', () => {
  byId('plugin-form').reset();
  outcome.replaceChildren();
});

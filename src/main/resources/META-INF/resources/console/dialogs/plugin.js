// Checks or installs a plugin's jar. An admin token typed here is not stored.

import { Problem, json, token } from '../api.js';
import { badge, byId, element, show } from '../dom.js';

const dialog = byId('plugin-dialog');
const form = byId('plugin-form');
const outcome = byId('upload-outcome');

/** Counts what makes a verdict old, so that a late one is not shown beside another file. */
let attempts = 0;

function forgetOutcome() {
  attempts++;
  outcome.replaceChildren();
}

/** A browser refuses to read a file that has changed since it was chosen. */
async function chosenJar() {
  const [file] = byId('jar').files;
  try {
    return await file.arrayBuffer();
  } catch {
    byId('jar').value = '';
    throw new Problem({ code: 'FILE_CHANGED', detail: `${file.name} has changed or gone since you chose it. Choose it again.` });
  }
}

/** Resolves to whether the server took the jar. */
async function upload(dryRun) {
  const attempt = ++attempts;
  const tell = (verdict) => attempt === attempts && show(outcome, verdict);
  tell(element('p.muted', 'Checking the jar and its hooks…'));
  try {
    tell(summary(dryRun, await json(`plugins?dryRun=${dryRun}`, {
      method: 'POST',
      bearer: byId('admin-token').value.trim() || token.get(),
      headers: { 'Content-Type': 'application/java-archive' },
      body: await chosenJar(),
    })));
    return true;
  } catch (problem) {
    tell(element('div.problem', element('strong', problem.code), element('p', problem.message)));
    return false;
  }
}

export function onPluginInstalled(listener) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (await upload(false)) listener();
  });
}

function summary(dryRun, { name, version, functions, unverified }) {
  return element('div',
    element('p', badge('good', dryRun ? 'Passed, not installed' : 'Installed'), ` ${name} ${version}`),
    element('code.muted', functions.map((each) => each.name).join(', ')),
    unverified.map((hook) => element('p', badge('warn', 'Not verified'), ` ${hook.function}, ${hook.hook}: ${hook.reason}`)));
}

byId('check-plugin').addEventListener('click', () => form.reportValidity() && upload(true));
byId('open-plugins').addEventListener('click', () => dialog.showModal());
form.addEventListener('input', forgetOutcome);
// Choosing the same path again gives its new contents, but counts as no input.
byId('jar').addEventListener('cancel', forgetOutcome);
dialog.addEventListener('close', () => {
  form.reset();
  forgetOutcome();
});

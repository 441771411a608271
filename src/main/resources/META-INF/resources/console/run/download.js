// Runs the query of the result that is shown once more, and saves all of it. The result stays on the page.

import { Problem } from '../api.js';
import { askIfUnauthorized } from '../dialogs/token.js';
import { byId, element, show } from '../dom.js';
import { bytes, counted } from '../format.js';
import { shownResult } from '../result/result.js';
import { leftFilesOut } from './options.js';
import { progressOf } from './progress.js';
import { Query, isUnderWay } from './query.js';
import { takeTurn } from './runner.js';
import { problemView } from './status.js';
import { FORMATS } from './whole-file.js';

function tell(tone, ...parts) {
  byId('notice').className = tone;
  show(byId('notice'), parts);
}

/** Resolves only with a file that is known to be whole, so that a failed query leaves none. */
async function fetchWhole(query, format) {
  const { type, isWhole } = FORMATS[format];
  const onReport = (report) => tell('info', `Downloading: ${progressOf(report).text}`);
  const blob = await query.send({ path: 'query', accept: type, consume: (response) => response.blob(), onReport });
  const report = await query.lastReport();
  if (report?.error) throw new Problem(report.error);
  if (isUnderWay(report) || !(await isWhole(blob, report))) {
    const detail = report ? 'The file was cut short on its way from the server.' : 'The server gave no report to show that the file is whole.';
    throw new Problem({ code: 'CONNECTION', detail });
  }
  return { blob, report };
}

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function download(format, formulaGuard) {
  const { result, statement } = shownResult();
  const query = new Query(statement.sql, { ...statement.options, formulaGuard });
  return takeTurn(query, async () => {
    tell('info', 'Downloading…');
    try {
      const { blob, report } = await fetchWhole(query, format);
      save(`result.${format}`, blob);
      const remarks = report ? remarksOn(report, result, statement) : [];
      tell(remarks.length > 0 ? 'warn' : 'good',
        element('p', `Saved result.${format}: ${report ? `${counted(report.rows, 'row')}, ` : ''}${bytes(blob.size)}`), remarks);
    } catch (thrown) {
      const { problem, cancelledBy } = await query.failure(thrown);
      tell(cancelledBy ? 'warn' : 'bad', element('p', cancelledBy ? `Not saved: cancelled by ${cancelledBy}` : 'Not saved'), problem && problemView(problem));
      if (problem) askIfUnauthorized(problem);
    }
  });
}

function remarksOn(report, shown, statement) {
  const guarded = report.warnings.find(({ code }) => code === 'FORMULAS_GUARDED');
  return [
    !shown.overflowed && report.rows !== shown.rows.length
      && element('p', `The page shows ${counted(shown.rows.length, 'row')}: the answer has changed since.`),
    leftFilesOut(statement, report) && element('p', 'Files were left out.'),
    guarded && element('p', `${guarded.detail.split(';')[0]}. `, element('button', { onclick: () => download('csv', false) }, 'Save it unchanged')),
  ].filter(Boolean);
}

for (const button of byId('downloads').querySelectorAll('button')) {
  button.addEventListener('click', () => {
    byId('downloads').hidePopover();
    download(button.value, byId('formula-guard').checked);
  });
}

// Run, explain and cancel. One query at a time.

import { loadSchema, tableNamed, watchTable } from '../catalog/schema.js';
import { askIfUnauthorized } from '../dialogs/token.js';
import { byId, element, show } from '../dom.js';
import * as editor from '../editor/editor.js';
import { remember } from '../editor/history.js';
import { counted } from '../format.js';
import { showReport } from '../report/report.js';
import { ResultReader } from '../result/result-reader.js';
import { clearResult, showGrowing, showResult } from '../result/result.js';
import { significantTokens } from '../sql/tokens.js';
import { chosenOptions, leftFilesOut, skipDamagedFiles } from './options.js';
import { progressOf, workOn } from './progress.js';
import { Query } from './query.js';
import { elapsed, problemView, showBusy, showProgress, showStatus } from './status.js';

let current = null;

export const cancel = () => current?.cancel();

/** Gives the page's one turn to a query, and resolves when `work` has. Does nothing while another has it. */
export async function takeTurn(query, work) {
  if (current) return;
  current = query;
  showBusy(true);
  try {
    await work();
  } finally {
    current = null;
    showBusy(false);
  }
}

export const run = () => runSql(editor.text());

const runSql = (sql) => perform(sql, 'Running…', async (query, onReport, statement) => {
  const result = new ResultReader();
  const consume = async (response) => {
    const chunks = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !result.overflowed && !(chunk = await chunks.read()).done;) {
      result.push(chunk.value);
      if (result.rows.length > 0) showGrowing(result);
    }
    if (!result.overflowed && !result.report) throw new Error('the result stops before its end');
  };
  await query.send({ path: 'query', consume, onReport });
  if (result.overflowed) return cut(query, result, statement);
  const { report } = result;
  // A statement that defines something has no result.
  if (report.build || (!report.plan && result.rows.length === 0)) {
    loadSchema();
    return { status: 'Done', report };
  }
  showResult(result, report, statement);
  const rows = counted(result.rows.length, 'row');
  return leftFilesOut(statement, report) ? { status: `${rows}, with files left out`, tone: 'warn', report } : { status: rows, report };
});

async function cut(query, result, statement) {
  await query.cancel();
  const report = await query.lastReport();
  if (report?.state === 'FAILED') throw new Error(report.error.detail);
  showResult(result, report, statement);
  return {
    status: `Only the first ${counted(result.rows.length, 'row')}`,
    detail: report && leftFilesOut(statement, report) ? 'Files were left out. Download to get the other rows.' : 'Download to get them all.',
    tone: 'warn',
    report,
    ending: report?.state === 'CANCELLED' ? ['info', 'stopped at the page’s limit'] : undefined,
  };
}

export const explain = () => perform(editor.text(), 'Planning…', async (query, onReport, statement) => {
  const report = await query.send({ path: 'explain', consume: (response) => response.json(), onReport });
  showResult(null, report, statement);
  return { status: 'Planned, not run', report };
});

function perform(sql, activity, work) {
  const statement = { sql, options: chosenOptions() };
  const query = new Query(sql, { ...statement.options, fileBoxes: true });
  return takeTurn(query, async () => {
    clearResult();
    editor.tidy();
    show(byId('problem'));
    showStatus(activity);
    showReport(null);
    const { status, tone, detail, report, ending } = await work(query, watcher(query, sql), statement)
      .catch(async (thrown) => failed(statement, await query.failure(thrown)));
    showStatus(status, tone, detail ?? (report?.state === 'FINISHED' ? `in ${elapsed(report)}` : ''));
    showReport(report, ending);
    if (sql.trim()) remember(sql, status, tone);
  });
}

/** Takes a query's reports. While it has no plan it may be waiting for an index, of which only its tables can tell. */
function watcher(query, sql) {
  let latest;
  let indexing = null;
  let asked = false;
  const isWaiting = () => current === query && latest.state === 'RUNNING' && !latest.plan && !latest.build;
  return (report) => {
    latest = report;
    if (isWaiting() && !asked) {
      asked = true;
      for (const name of new Set(significantTokens(sql).map(({ word }) => tableNamed(word)).filter(Boolean))) {
        watchTable(name, (table) => { indexing = workOn(table); }, isWaiting).catch(() => {});
      }
    }
    const { text, fraction } = (isWaiting() && indexing) || progressOf(report);
    showProgress({ text: `${elapsed(report)} · ${text}`, fraction });
    showReport(report);
  };
}

function failed({ sql, options }, { report, problem, cancelledBy }) {
  clearResult();
  // Only its answer was lost, so a view that it made or dropped stays so.
  const finished = report?.state === 'FINISHED';
  const detail = finished ? 'The server had finished the statement.' : '';
  if (finished && (report.build || !report.plan)) loadSchema();
  if (cancelledBy) return { status: `Cancelled by ${cancelledBy}`, tone: 'warn', detail, report };
  const runWithout = () => {
    skipDamagedFiles();
    runSql(sql);
  };
  show(byId('problem'), problemView(problem),
    report?.rows > 0 && element('p.muted', 'The rows sent before the failure are no answer, and were discarded.'),
    problem.code === 'BAD_FILE' && !options.skipDamagedFiles && element('button', { onclick: runWithout }, 'Run without the damaged files'));
  if (problem.line && editor.text() === sql) editor.markError(problem);
  askIfUnauthorized(problem);
  return { status: 'Failed', tone: 'bad', detail, report, ending: ['bad', 'failed'] };
}

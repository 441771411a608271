// Run, explain, download and cancel, and what the page says about each. One query at a time.

import { Problem } from './api.js';
import { byId, element, show } from './dom.js';
import * as editor from './editor.js';
import { bytes, count, counted, duration, sum } from './format.js';
import * as grid from './grid.js';
import { Query } from './query.js';
import { showReport } from './report.js';
import { ResultReader } from './result-reader.js';
import { askIfUnauthorized } from './token-dialog.js';

let current = null;

export const cancel = () => current?.cancel();

export const run = () => perform('Running…', async (query) => {
  const result = new ResultReader();
  await query.send('query?format=json', async (response) => {
    const chunks = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !result.overflowed && !(chunk = await chunks.read()).done;) {
      result.push(chunk.value);
      if (result.rows.length > 0 || result.report) grid.showRows(result);
    }
    if (!result.overflowed && !result.report) throw new Error('the result stops before its end');
  }, showProgress);
  if (!result.overflowed) {
    return { status: counted(result.rows.length, 'row'), report: result.report };
  }
  query.cancel();
  const report = await query.lastReport();
  if (report?.state === 'FAILED') throw new Problem(report.error);
  return {
    status: `Only the first ${counted(result.rows.length, 'row')}. Download to get them all.`,
    tone: 'warn',
    report,
  };
});

export const explain = () => perform('Planning…', async (query) => ({
  status: 'Planned, not run',
  report: await query.send('explain', (response) => response.json(), showProgress),
}));

/** Nothing is saved until the last byte is here, so a failed query leaves no file. */
export const download = (format) => perform('Downloading…', async (query) => {
  const blob = await query.send(`query?format=${format}`, (response) => response.blob(), showProgress);
  const report = await query.lastReport();
  // A proxy that buffers can make a broken answer look whole.
  if (report?.error) throw new Problem(report.error);
  const name = `result.${format}`;
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return { status: `Saved ${name}, ${bytes(blob.size)}`, report };
});

async function perform(activity, work) {
  if (current) return;
  const sql = editor.text();
  const query = new Query(sql, {
    hooks: byId('hooks').checked,
    pruning: byId('pruning').checked,
    offload: byId('offload').value,
  });
  setCurrent(query);
  grid.clear();
  editor.markError(null);
  show(byId('problem'));
  showOutcome({ status: activity, report: null });
  try {
    showOutcome(await work(query));
  } catch (error) {
    grid.clear();
    showFailure(query, sql, Problem.of(error), await query.lastReport());
  } finally {
    setCurrent(null);
  }
}

function setCurrent(query) {
  current = query;
  const focused = document.activeElement;
  for (const button of document.querySelectorAll('#run, #explain, #downloads button')) {
    button.disabled = query !== null;
  }
  byId('cancel').disabled = query === null;
  byId('result').classList.toggle('running', query !== null);
  if (focused?.disabled) byId('sql').focus({ preventScroll: true });
}

function showFailure(query, sql, thrown, report) {
  // After the headers, only the report knows why the connection broke.
  const problem = report?.error ? new Problem(report.error) : thrown;
  if (problem.code === 'CANCELLED' || (query.cancelled && problem.code === 'CONNECTION')) {
    showOutcome({ status: 'Cancelled', tone: 'warn', report });
    return;
  }
  showOutcome({ status: 'Failed', tone: 'bad', report });
  const place = problem.line ? ` at line ${problem.line}, column ${problem.column}` : '';
  show(byId('problem'), element('strong', problem.code + place), element('p', problem.message));
  if (report?.rows > 0) {
    byId('problem').append(element('p.muted', 'The rows sent before the failure are no answer, and were discarded.'));
  }
  if (problem.line && editor.text() === sql) editor.markError(problem);
  askIfUnauthorized(problem);
}

function showOutcome({ status, tone = '', report }) {
  byId('status').textContent = status;
  byId('status').className = tone;
  byId('progress').textContent =
    report?.state === 'FINISHED' ? `in ${duration(elapsed(report))}` : '';
  showReport(report);
}

function showProgress(report) {
  const read = sum(report.scans, (scan) => scan.rows.read);
  byId('progress').textContent = `${duration(elapsed(report))} · ${
    report.state === 'QUEUED' ? 'waiting for its turn' : `${count(read)} rows read, ${count(report.rows)} sent`}`;
  showReport(report);
}

const elapsed = ({ millis }) => millis.queue + millis.plan + millis.execute;

// A query's report as a picture: scans, hooks, the plan and the time.

import { bar, mosaic, timeline } from './charts.js';
import { badge, byId, element } from './dom.js';
import { bytes, count } from './format.js';
import { highlighted } from './highlight.js';
import { planView } from './plan.js';

const STATE_TONES = { FINISHED: 'good', FAILED: 'bad', CANCELLED: 'warn' };

const HOOK_OUTCOMES = {
  NECESSARY: ['good', 'Every matching row satisfies this'],
  EXACT: ['good', 'This replaces the call'],
  RANGE: ['info', 'The range that the arguments must lie in'],
  BOUNDS: ['special', 'Checked against the statistics of each file and row group'],
  NONE: ['plain', 'The hook gave nothing'],
  FAILED: ['bad', 'The hook failed, and was ignored'],
};

const panel = byId('report');
const placeholder = panel.firstElementChild;

export function showReport(report) {
  panel.replaceChildren(...(report ? cards(report).filter(Boolean) : [placeholder]));
}

function cards(report) {
  return [
    // Each scan shows its own lines left out.
    card('Warnings', report.warnings.filter(({ code }) => code !== 'LINES_LEFT_OUT')
      .map(({ detail }) => element('p.problem', detail))),
    card('Scans', report.scans.map((scan) => scanView(scan, report.state))),
    card('Hooks', report.hooks.map(hookView)),
    card('Plan', report.plan ? planView(report.plan, report.offload) : []),
    card('Time', [timeline(report.millis), costView(report)],
      element('span.end', badge(STATE_TONES[report.state] ?? 'info', report.state.toLowerCase()))),
  ];
}

function card(title, items, extra = null) {
  return items.length > 0 && element('section.card', { 'aria-label': title },
    element('div.line', element('h2', title), extra), items);
}

function scanView(scan, state) {
  // What a query did not get to was not skipped.
  const settled = state === 'FINISHED' || state === 'PLANNED';
  const share = (label, { read, total }) => element('p.line',
    element('span', element('strong', count(read)), ` of ${count(total)} ${label} ${state === 'PLANNED' ? 'to read' : 'read'}`),
    element('span.muted.end', `${count(Math.max(0, total - read))} ${settled ? 'skipped' : 'not read'}`));
  const shareBar = ({ read, total }) => bar([[read, 'good'], [total - read, '']]);
  const several = (measure) => measure.total > 1;
  return element('div.item',
    element('div.line', element('code', { title: scan.predicate }, scan.table),
      state !== 'PLANNED' && element('p.muted.end',
        `${count(scan.rows.read)} of ${count(scan.rows.total)} rows · ${bytes(scan.bytesRead)}`)),
    several(scan.files) && mosaic(scan.files),
    share('files', scan.files),
    several(scan.rowGroups) && [shareBar(scan.rowGroups), share('row groups', scan.rowGroups)],
    scan.reason && element('p.muted', scan.reason),
    scan.skippedFiles.map(({ path, reason }) => element('p.problem', `Left out ${path}: ${reason}`)));
}

function hookView(hook) {
  const [tone, meaning] = HOOK_OUTCOMES[hook.outcome];
  return element('div.item',
    element('div.line', element('code', hook.function), element('span.muted', hook.hook),
      element('span.end', { title: meaning }, badge(tone, hook.outcome.toLowerCase()))),
    hook.predicate && element('code.predicate', highlighted(hook.predicate)),
    hook.reason && element('p.muted', hook.reason));
}

function costView({ bytesRead, peakMemory, spilledBytes, plugins }) {
  return element('p.muted', [
    `${bytes(bytesRead)} read`,
    `${bytes(peakMemory)} peak memory`,
    ...(spilledBytes > 0 ? [`${bytes(spilledBytes)} spilled`] : []),
    ...plugins.map(({ name, version }) => `${name} ${version}`),
  ].join(' · '));
}

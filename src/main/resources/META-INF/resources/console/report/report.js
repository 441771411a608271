// A query's report as a picture: scans, hooks, joins, the plan and the time.

import { badge, byId, element, show } from '../dom.js';
import { bytes, count, counted } from '../format.js';
import { workOn } from '../run/progress.js';
import { highlighted } from '../sql/highlight.js';
import { bar, mosaic, timeline } from './bars.js';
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

const JOIN_METHODS = {
  HASH: ['good', 'by equal keys'],
  INDEX: ['special', 'by an index of bounds'],
  NEAREST: ['special', 'by a nearest search'],
  CROSS: ['warn', 'over all pairs'],
};

const CLUSTER_OUTCOMES = { DISTRIBUTED: ['good', 'distributed'], FALLBACK: ['warn', 'fell back'] };

/** Each card's title, the part of a report that it shows, and its items. */
const CARDS = [
  // Each scan shows its own lines left out.
  ['Warnings', ({ warnings }) => warnings.filter(({ code }) => code !== 'LINES_LEFT_OUT'), (warnings) => warnings.map(warningView)],
  ['Build', ({ build }) => build, (build) => (build ? [buildView(build)] : [])],
  ['Scans', ({ scans, state }) => [scans, state], ([scans, state]) => scans.map((scan) => scanView(scan, state))],
  ['Hooks', ({ hooks }) => hooks, (hooks) => hooks.map(hookView)],
  ['Joins', ({ joins, state }) => [joins, state], ([joins, state]) => joins.map((join) => joinView(join, state))],
  ['Cluster', ({ cluster }) => cluster, (cluster) => (cluster.outcome === 'LOCAL' ? [] : [clusterView(cluster)])],
  ['Plan', ({ plan, offload }) => [plan, offload], ([plan, offload]) => (plan ? planView(plan, offload) : [])],
  ['Rules', ({ rules }) => rules, (rules) => (rules.length > 0 ? [element('p.line', rules.map(ruleView))] : [])],
  ['Time', (report) => report, (report) => [timeline(report.millis), costView(report), localView(report)]],
].map(([title, partOf, itemsOf]) => ({ title, partOf, itemsOf, section: element('section.card', { 'aria-label': title, hidden: true }) }));

const placeholder = byId('report').firstElementChild;
byId('report').append(...CARDS.map(({ section }) => section));

/**
 * Draws the cards whose part has changed, or none for null.
 *
 * @param ending a badge's tone and text, where the page knows better than the server how the query ended
 */
export function showReport(report, ending = report && [STATE_TONES[report.state] ?? 'info', report.state.toLowerCase()]) {
  placeholder.hidden = Boolean(report);
  for (const card of CARDS) {
    const part = report && card.partOf(report);
    const key = JSON.stringify(part);
    if (key !== card.key) {
      card.key = key;
      redraw(card, report ? card.itemsOf(part) : [], part === report && report && badge(...ending));
    }
  }
}

/** What the user has opened, or has the focus on, stays so. */
function redraw({ title, section }, items, extra) {
  const before = [...section.querySelectorAll('details')].map((details) => ({ open: details.open, focused: details.matches(':focus-within') }));
  show(section, items.length > 0 && [element('div.line', element('h2', title), extra && element('span.end', extra)), items]);
  section.querySelectorAll('details').forEach((details, index) => {
    details.open = before[index]?.open;
    if (before[index]?.focused) details.firstChild.focus({ preventScroll: true });
  });
}

function warningView({ code, detail }) {
  return element('p.problem.warn', element('strong', code.toLowerCase().replaceAll('_', ' ')), ` ${detail}`);
}

function buildView(build) {
  return element('div.item', element('p', workOn({ build }).text),
    build.rowsKept > 0 && element('p.muted', `${counted(build.rowsKept, 'row')} of the old copy stay as they are`),
    build.reason && element('p.muted', build.reason));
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
    scan.skippedFiles.map(({ path, reason }) => element('p.problem.warn', `Left out ${path}: ${reason}`)));
}

function hookView(hook) {
  const [tone, meaning] = HOOK_OUTCOMES[hook.outcome];
  return element('div.item',
    element('div.line', element('code', hook.function), element('span.muted', hook.hook),
      hook.derived && element('span', { title: 'Worked out from the function’s body' }, badge('special', 'derived')),
      element('span.end', { title: meaning }, badge(tone, hook.outcome.toLowerCase()))),
    hook.predicate && element('code.predicate', highlighted(hook.predicate)),
    hook.reason && element('p.muted', hook.reason));
}

function joinView({ type, method, condition, reason, pairsTested }, state) {
  return element('div.item',
    element('div.line', element('code', `${type.replace('_', ' ')} join`),
      state !== 'PLANNED' && element('span.muted', `${counted(pairsTested, 'pair')} tested`),
      element('span.end', badge(...JOIN_METHODS[method]))),
    condition && element('code.predicate', highlighted(condition)),
    reason && element('p.muted', reason));
}

/** Most queries stay on the server, so that gets a line and not a card. */
const localView = ({ plan, cluster }) => plan && cluster.outcome === 'LOCAL' && element('p.muted', `Not distributed: ${cluster.reason}`);

function clusterView({ outcome, reason, stages, tasks, retried }) {
  const work = [counted(stages, 'stage'), counted(tasks, 'task'), retried > 0 && `${count(retried)} retried`];
  return element('div.item',
    element('div.line', stages > 0 && element('span', work.filter(Boolean).join(' · ')), element('span.end', badge(...CLUSTER_OUTCOMES[outcome]))),
    reason && element('p.muted', reason));
}

const ruleView = ({ name, fired }) => badge('plain', fired > 1 ? `${name} × ${fired}` : name);

function costView({ bytesRead, peakMemory, spilledBytes, plugins }) {
  return element('p.muted', [
    `${bytes(bytesRead)} read`,
    `${bytes(peakMemory)} peak memory`,
    ...(spilledBytes > 0 ? [`${bytes(spilledBytes)} spilled`] : []),
    ...plugins.map(({ name, version }) => `${name} ${version}`),
  ].join(' · '));
}

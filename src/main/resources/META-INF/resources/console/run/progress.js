// How far some work has come, as `{text, fraction}`. The fraction is null where no total is known.

import { count, counted, percent, sum } from '../format.js';

function ofIndex(name, { filesListed, filesToRead, filesRead }) {
  return filesToRead > 0
    ? { text: `Indexing ${name}: ${count(filesRead)} of ${counted(filesToRead, 'file')}`, fraction: filesRead / filesToRead }
    : { text: `Listing ${name}: ${counted(filesListed, 'file')} so far`, fraction: null };
}

function ofBuild({ view, step, rowsDone, rowsTotal }) {
  if (step === 'DONE') return { text: `Built ${view}: ${counted(rowsDone, 'row')} written`, fraction: 1 };
  const rows = rowsTotal ? `${count(rowsDone)} of ${counted(rowsTotal, 'row')}` : counted(rowsDone, 'row');
  return { text: `Building ${view}: ${step.toLowerCase()}, ${rows}`, fraction: rowsTotal ? rowsDone / rowsTotal : null };
}

/** From a table's description; null if nothing is under way. */
export const workOn = ({ name, indexing, build }) => (build && ofBuild(build)) ?? (indexing && ofIndex(name, indexing)) ?? null;

/** From the report of a query under way. */
export function progressOf({ state, plan, scans, rows, build }) {
  if (state === 'QUEUED') return { text: 'waiting for its turn', fraction: null };
  if (build) return ofBuild(build);
  if (!plan) return { text: 'planning', fraction: null };
  const text = `${counted(sum(scans, (scan) => scan.rows.read), 'row')} read, ${count(rows)} sent`;
  // A join reads its tables one after another, and sorting goes on after the last.
  const reading = scans.find(({ progress }) => progress && progress.read < progress.total);
  const fraction = reading ? reading.progress.read / reading.progress.total : null;
  return { text: reading ? `${percent(fraction)} of ${reading.table} · ${text}` : text, fraction };
}

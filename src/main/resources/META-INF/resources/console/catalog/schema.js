// What the server has: tables, views, functions and plugins. The catalog shows it, and the editor completes from it.

import { json, pause } from '../api.js';
import { askIfUnauthorized } from '../dialogs/token.js';

const POLL_MILLIS = 700;

/** `tables` has the names of the `views` too. */
export const schema = { tables: [], views: [], functions: [], plugins: [], problem: null };

const listeners = [];
const descriptions = new Map();
let loads = 0;

export const onSchemaChange = (listener) => listeners.push(listener);

export async function loadSchema() {
  const load = ++loads;
  const loaded = await Promise.all(['tables', 'tables?onlyViews=true', 'functions', 'plugins'].map((path) => json(path)))
    .then(([tables, views, functions, plugins]) => ({ tables, views, functions, plugins, problem: null }), (problem) => ({ problem }));
  if (load !== loads) return;
  Object.assign(schema, loaded);
  descriptions.clear();
  listeners.forEach((listener) => listener());
  if (loaded.problem) askIfUnauthorized(loaded.problem);
}

export const tableNamed = (word) => schema.tables.find((name) => name.toLowerCase() === word);

/** The tables that someone has looked at. */
export const describedNames = () => [...descriptions.keys()];

const fetchTable = (name) => json(`tables/${encodeURIComponent(name)}?files=0`);

/** A table's description, fetched once. Describing a table opens all its files, so that waits until someone needs it. */
export function describe(name) {
  if (!descriptions.has(name)) {
    const description = fetchTable(name);
    descriptions.set(name, description);
    description.then(({ error }) => error, () => true).then((failed) => failed && descriptions.delete(name));
  }
  return descriptions.get(name);
}

/**
 * Tells `listener` of a table's description until no index or build is under way, or `wanted` says no more.
 * The request that starts an index waits for it, so others beside it ask how far that is.
 */
export async function watchTable(name, listener, wanted) {
  descriptions.delete(name);
  const first = describe(name);
  let table = await Promise.race([first, pause(POLL_MILLIS)]);
  while (wanted()) {
    table ??= await fetchTable(name);
    if (wanted()) listener(table);
    if (!table.indexing && !table.build) break;
    table = await pause(POLL_MILLIS);
  }
}

export const usageOf = ({ name, usage, arguments: parameters, varargs, returnType }) =>
  usage ?? `${name}(${parameters.map((each) => `${each.name} ${each.type}`).join(', ')}${varargs ? '…' : ''}) → ${returnType}`;

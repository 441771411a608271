// Completes tables, the columns of the tables that the query names, functions and keywords.

import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion } from '@codemirror/autocomplete';
import { keymap } from '@codemirror/view';
import { pause } from '../api.js';
import { describe, describedNames, schema, tableNamed, usageOf } from '../catalog/schema.js';
import { element } from '../dom.js';
import { isKeyword, relationsIn } from '../sql/relations.js';
import { KEYWORDS, quoted, significantTokens, tokens } from '../sql/tokens.js';

/** A table that is still being indexed does not hold up the other names. */
const PATIENCE_MILLIS = 700;

const info = (...lines) => (lines.some(Boolean) ? () => element('div', lines.filter(Boolean).map((line) => element('p', line))) : undefined);

const tableOptions = (boost) => schema.tables.map((name) => ({ label: name, apply: quoted(name), detail: 'table', boost }));

const functionOptions = (wanted) => [...new Map(schema.functions.filter(wanted).map((each) => [each.name, each])).values()]
  .map((each) => ({ label: each.name, apply: `${each.kind ? each.name : quoted(each.name)}(`, detail: 'function', info: info(usageOf(each), each.description) }));

const keywordOptions = [...KEYWORDS].map((word) => ({ label: word.toUpperCase(), boost: -1 }));

const tablesOf = (relations) => relations.map(({ name }) => tableNamed(name.word)).filter(Boolean);

async function columnOptions(names) {
  const tables = await Promise.all([...new Set(names)].map((name) => Promise.race([describe(name).catch(() => null), pause(PATIENCE_MILLIS)])));
  return tables.flatMap((table) => table?.columns ?? []).map(({ name, type, units, comment, long_name: longName }) =>
    ({ label: name, apply: quoted(name), detail: [type, units].filter(Boolean).join(' · '), info: info(comment ?? longName), boost: 50 }));
}

async function suggest({ state, pos, explicit }) {
  const sql = state.doc.toString();
  const last = [...tokens(sql.slice(0, pos))].at(-1);
  const inWord = last?.kind === 'name' || last?.kind === 'keyword';
  if (['comment', 'string', 'number'].includes(last?.kind) || /^["`]/.test(last?.text)) return null;
  if (!inWord && !explicit && last?.text !== '.') return null;

  const from = inWord ? last.from : pos;
  const all = significantTokens(sql);
  const [owner, before] = [undefined, undefined, ...all.filter(({ to }) => to <= from)].slice(-2);
  const relations = relationsIn(all);
  let options;
  if (isKeyword(before, 'as')) {
    return null;
  } else if (isKeyword(before, 'from', 'join')) {
    options = [...tableOptions(50), ...functionOptions(({ kind }) => kind === 'TABLE')];
  } else if (before?.text === '.') {
    options = await columnOptions(tablesOf(relations.filter(({ name, alias }) => (alias ?? name).word === owner?.word)));
  } else {
    // The list after SELECT is often typed before FROM.
    const columns = await columnOptions(relations.length > 0 ? tablesOf(relations) : describedNames());
    options = [...columns, ...tableOptions(0), ...functionOptions(({ kind }) => kind !== 'TABLE'), ...keywordOptions];
  }
  return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

/** Tab takes the first suggestion. Enter takes one only after the arrow keys chose it, and is otherwise a new line. */
const acceptFirst = (view) => (selectedCompletion(view.state) || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export const completion = [
  autocompletion({ override: [suggest], selectOnOpen: false, icons: false, interactionDelay: 0 }),
  keymap.of([{ key: 'Tab', run: acceptFirst }]),
];

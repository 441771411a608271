// The SQL editor: CodeMirror, coloured by the console's own tokens.

import { closeCompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { EditorState, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { UNSEEN, byId, codePoint, element } from '../dom.js';
import { coloured } from '../sql/highlight.js';
import { separatorAfter, tokens } from '../sql/tokens.js';
import { stored } from '../stored.js';
import { completion } from './completion.js';

// A tab keeps its own text when it is reloaded; a new tab starts with the text last typed in any.
const drafts = [stored('sessionStorage', 'draft', null), stored('localStorage', 'draft', '')];

const colours = EditorView.decorations.compute(['doc'], ({ doc }) => Decoration.set(coloured(doc.toString())
  .filter(({ kind, text }) => text !== '' && kind !== 'space')
  .map(({ from, to, className }) => Decoration.mark({ class: className }).range(from, to))));

const setError = StateEffect.define();
const error = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setError))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => [
    EditorView.decorations.from(field),
    EditorView.contentAttributes.from(field, (marks) => ({ 'aria-invalid': String(marks.size > 0) })),
  ],
});

/** Left to itself, Chromium types over coloured text with a style attribute, and logs that the page's policy forbids one. */
function typeOverSelection(event, editor) {
  if (event.inputType !== 'insertText' || event.isComposing) return false;
  // The editor hears of a new selection only later, unless it is told.
  document.dispatchEvent(new Event('selectionchange'));
  if (editor.state.selection.main.empty) return false;
  editor.dispatch(editor.state.replaceSelection(event.data ?? ''), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

// In a shadow tree CodeMirror adopts its style sheets. Elsewhere it would write a style element, which the page's policy forbids.
const root = byId('editor').attachShadow({ mode: 'open' });
root.append(...['editor.css', '../sql/highlight.css']
  .map((path) => element('link', { rel: 'stylesheet', href: new URL(path, import.meta.url) })));

const view = new EditorView({
  parent: root,
  doc: drafts[0].get() ?? drafts[1].get(),
  extensions: [
    colours, error, completion, history(), lineNumbers(), EditorView.lineWrapping,
    placeholder('SELECT …'),
    highlightSpecialChars({ addSpecialChars: UNSEEN, render: (code) => element('span.unseen', codePoint(String.fromCodePoint(code))) }),
    // The page runs and cancels queries with these two.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter' && key !== 'Escape'), ...historyKeymap]),
    EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
    EditorState.languageData.of(() => [{ commentTokens: { line: '--' } }]),
    EditorView.contentAttributes.of({ id: 'sql', 'aria-label': 'SQL', tabindex: '0' }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && drafts.forEach((draft) => draft.set(text()))),
  ],
});
view.focus();

export const text = () => view.state.doc.toString();

export const focus = () => view.focus();

/** Types a name over the selection, apart from its neighbours. The page stays where it is. */
export function insert(name) {
  const { from, to } = view.state.selection.main;
  const addition = separatorAfter(view.state.sliceDoc(0, from)) + name;
  const touchesNext = /[\p{L}\p{N}_"']/u.test(view.state.sliceDoc(to, to + 1));
  view.dispatch({
    changes: { from, to, insert: addition + (touchesNext ? ' ' : '') },
    selection: { anchor: from + view.state.toText(addition).length },
  });
  view.focus();
}

/** Replaces all the text, as one step that can be undone. */
export function replace(sql) {
  const whole = view.state.toText(sql);
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: whole },
    selection: { anchor: whole.length },
    annotations: isolateHistory.of('full'),
  });
}

/** Takes away the mark of an error, and any suggestions. */
export function tidy() {
  closeCompletion(view);
  view.dispatch({ effects: setError.of(Decoration.none) });
}

/** Both numbers start at 1, and the server counts code points. */
export function markError(place) {
  const { doc } = view.state;
  const line = doc.line(Math.min(place.line, doc.lines));
  const from = line.from + [...line.text].slice(0, place.column - 1).join('').length;
  const length = tokens(doc.sliceString(from)).next().value?.to ?? 0;
  const marks = [Decoration.line({ class: 'faulty' }).range(line.from)];
  if (length > 0) marks.push(Decoration.mark({ tagName: 'mark' }).range(from, from + length));
  view.dispatch({ effects: setError.of(Decoration.set(marks, true)), selection: { anchor: from }, scrollIntoView: true });
}

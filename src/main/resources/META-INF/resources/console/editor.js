// The SQL editor. It is a plain textarea, so undo, input methods and screen readers work as usual.

import { byId } from './dom.js';
import { highlightedLines } from './highlight.js';

const DRAFT = 'isinglass.sql';
const area = byId('sql');

export const text = () => area.value;

/** Types over the selection. */
export function insert(addition) {
  area.focus();
  // Unlike setting the value, this can be undone.
  if (!document.execCommand('insertText', false, addition)) {
    area.setRangeText(addition, area.selectionStart, area.selectionEnd, 'end');
    markError(null);
  }
}

export function replace(sql) {
  area.select();
  insert(sql);
}

/** Marks a place, or none. Both numbers start at 1, and the server counts code points. */
export function markError(place) {
  let offset = null;
  if (place) {
    const lines = area.value.split('\n').slice(0, place.line);
    lines.push([...lines.pop()].slice(0, place.column - 1).join(''));
    offset = lines.join('\n').length;
    area.setSelectionRange(offset, offset);
  }
  const lines = document.createDocumentFragment();
  highlightedLines(area.value, offset).forEach((line) => lines.append(line));
  byId('mirror').replaceChildren(lines);
  byId('mirror').querySelector('mark')?.scrollIntoView({ block: 'nearest' });
  area.setAttribute('aria-invalid', place !== null);
}

area.value = sessionStorage.getItem(DRAFT) ?? '';
markError(null);
area.addEventListener('input', () => markError(null));
addEventListener('pagehide', () => sessionStorage.setItem(DRAFT, area.value));

// SQL as coloured elements.

import { element } from './dom.js';
import { tokens } from './sql.js';

const LONGEST_COLOURED = 30_000;

const paint = (text, kind) => element(kind ? `span.sql-${kind}` : 'span', text);

const pieces = (sql) => (sql.length > LONGEST_COLOURED ? [{ text: sql }] : [...tokens(sql)]);

export const highlighted = (sql) => pieces(sql).map(({ text, kind }) => paint(text, kind));

/** An element for each line, with a mark on the token that starts at `errorOffset`, if given. */
export function highlightedLines(sql, errorOffset = null) {
  const lines = [element('div')];
  const write = (part, make) => part.forEach(({ text, kind }) => text.split('\n').forEach((line, index) => {
    if (index > 0) lines.push(element('div'));
    lines.at(-1).append(make(line, kind));
  }));
  write(pieces(sql.slice(0, errorOffset ?? sql.length)), paint);
  if (errorOffset !== null) {
    const culprit = tokens(sql.slice(errorOffset)).next().value?.text ?? '';
    write([{ text: culprit }], (text) => element('mark', text));
    write(pieces(sql.slice(errorOffset + culprit.length)), paint);
  }
  return lines;
}

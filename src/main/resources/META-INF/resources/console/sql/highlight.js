// SQL in colours.

import { element } from '../dom.js';
import { tokens } from './tokens.js';

const LONGEST_COLOURED = 30_000;

/** The tokens of a text, each with the class that highlight.css has for it. */
export const coloured = (sql) => (sql.length > LONGEST_COLOURED ? [{ text: sql, kind: 'name', from: 0, to: sql.length }] : [...tokens(sql)])
  .map((token) => ({ ...token, className: `sql-${token.kind}` }));

export const highlighted = (sql) => coloured(sql).map(({ text, className }) => element(`span.${className}`, text));

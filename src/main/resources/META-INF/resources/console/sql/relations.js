// The tables that a statement names. This reads tokens, not grammar, so that it works on half a query.

const AFTER_WHERE = ['group', 'having', 'window', 'qualify', 'order', 'limit', 'offset', 'fetch', 'union', 'intersect', 'except'];
const CLAUSES = ['select', 'from', 'where', ...AFTER_WHERE];

export const isKeyword = (token, ...words) => token?.kind === 'keyword' && words.includes(token.word);

/** The position of the first token after `start`, at its depth, that passes a test; or else where that depth ends. */
function find(tokens, start, test) {
  const { depth } = tokens[start];
  let at = start + 1;
  while (at < tokens.length && tokens[at].depth >= depth && tokens[at].text !== ';'
    && !(tokens[at].depth === depth && test(tokens[at]))) at++;
  return at;
}

export const closingOf = (tokens, opening) => find(tokens, opening, ({ text }) => text === ')');

/** The positions of a relation's WHERE, or of the place for one, and of the token after that clause. */
export const whereOf = (tokens, { at }) => ({
  start: find(tokens, at, (token) => isKeyword(token, 'where', ...AFTER_WHERE)),
  end: find(tokens, at, (token) => isKeyword(token, ...AFTER_WHERE)),
});

/** Each table or table function after FROM, from significantTokens: its `name` and `alias` tokens, and whether it stands `alone`. */
export function relationsIn(tokens) {
  const clauseAtDepth = [];
  return tokens.flatMap((token, at) => {
    if (token.text === '(') clauseAtDepth[token.depth + 1] = null;
    if (isKeyword(token, ...CLAUSES)) clauseAtDepth[token.depth] = token.word;
    const before = tokens[at - 1];
    const starts = isKeyword(before, 'from', 'join') || (before?.text === ',' && clauseAtDepth[token.depth] === 'from');
    if (!starts || !['name', 'call'].includes(token.kind)) return [];
    let next = (token.kind === 'call' ? closingOf(tokens, at + 1) : at) + 1;
    if (isKeyword(tokens[next], 'as')) next++;
    const joined = find(tokens, at, (other) => other.text === ',' || isKeyword(other, 'join')) < whereOf(tokens, { at }).start;
    return [{ at, name: token, alias: tokens[next]?.kind === 'name' ? tokens[next] : null, alone: isKeyword(before, 'from') && !joined }];
  });
}

// As much of SQL's spelling as colouring, quoting and small edits need.

const words = (text) => new Set(text.split(/\s+/));

export const KEYWORDS = words(`all analyze and anti any array as asc asof asymmetric at between by case cast cluster
  collate comment create cross cube current desc describe distinct drop else end escape except exists explain false fetch
  filter first following for from full function group grouping having ilike in inner intersect interval into is
  isnull join last lateral left like limit materialized natural not notnull null nulls offset on or order outer over
  partition pivot preceding qualify range recursive refresh return returns right rollup row rows select semi similar some
  summarize symmetric table tablesample then to true unbounded union unnest unpivot using values view when where window with`);

const TOKEN = new RegExp([
  /(?<comment>--[^\n\r]*|\/\*)/,
  /(?<string>[eE]'(?:[^'\\]|''|\\[^])*'?|'(?:[^']|'')*'?|(?<tag>\$[A-Za-z_]*\$)[^]*?(?:\k<tag>|$))/,
  /(?<number>\d+\.?\d*(?:[eE][+-]?\d+)?)/,
  /(?<name>[\p{L}_][\p{ID_Continue}$]*|"(?:[^"]|"")*"?|`(?:[^`]|``)*`?)/u,
  /(?<space>[\s\p{Cf}]+)/u,
  /(?<symbol>[^])/,
].map((part) => part.source).join('|'), 'yu');

/** Block comments nest. */
function endOfComment(sql, from) {
  let depth = 0;
  for (const { 0: mark, index } of sql.slice(from).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return from + index + mark.length;
  }
  return sql.length;
}

/** Cuts text into `{text, kind, from, to}` where the server would; the pieces add up to the text. */
export function* tokens(sql) {
  for (let from = 0, to, previous; from < sql.length; from = to) {
    TOKEN.lastIndex = from;
    const { 0: start, groups } = TOKEN.exec(sql);
    to = start === '/*' ? endOfComment(sql, from) : from + start.length;
    const text = sql.slice(from, to);
    let kind = Object.keys(groups).find((name) => groups[name]);
    if (kind === 'name' && previous !== '.' && KEYWORDS.has(text.toLowerCase())) kind = 'keyword';
    else if (kind === 'name' && sql[to] === '(') kind = 'call';
    previous = text;
    yield { text, kind, from, to };
  }
}

function unquoted(text) {
  const [quote] = text;
  return '"`'.includes(quote) ? text.slice(1, text.endsWith(quote) ? -1 : undefined).replaceAll(quote + quote, quote) : text;
}

/** The tokens but for spaces and comments, each with its `depth` in parentheses and its `word`: unquoted, in lower case. */
export function significantTokens(sql) {
  let depth = 0;
  return [...tokens(sql)].filter(({ kind }) => kind !== 'space' && kind !== 'comment').map((token) => {
    const word = unquoted(token.text).toLowerCase();
    if (token.text === ')') depth--;
    return { ...token, word, depth: token.text === '(' ? depth++ : depth };
  });
}

/** A name as SQL, which is a name whatever it holds. */
export const quoted = (name) =>
  /^[a-z_][a-z0-9_]*$/.test(name) && !KEYWORDS.has(name) ? name : `"${name.replaceAll('"', '""')}"`;

/** What must come between some SQL and a name that is added to it. */
export function separatorAfter(sql) {
  const last = [...tokens(sql)].at(-1);
  if (last?.text.startsWith('--')) return '\n';
  if (!last || last.kind === 'space' || last.text === '(' || last.text === '.') return '';
  return ['name', 'number', 'string'].includes(last.kind) || ')]'.includes(last.text) ? ', ' : ' ';
}

// As much of SQL's spelling as colouring and quoting need.

const KEYWORDS = new Set(`all analyze and anti any array as asc at between by case cast cross cube
  current desc distinct else end escape except exists explain false fetch filter first following for
  from full group grouping having ilike in inner intersect interval into is join last lateral left
  like limit natural not null nulls offset on or order outer over partition preceding qualify range
  recursive right rollup row rows select semi some table then to true unbounded union unnest using
  values when where window with`.split(/\s+/));

const TOKEN = new RegExp([
  /(?<comment>--.*|\/\*[^]*?(?:\*\/|$))/,
  /(?<string>'(?:[^']|'')*'?)/,
  /(?<number>\d+\.?\d*(?:[eE][+-]?\d+)?)/,
  /(?<word>[\p{L}_][\p{L}\p{N}_]*)/u,
  /"(?:[^"]|"")*"?|\s+|[^]/,
].map((part) => part.source).join('|'), 'gu');

/** Cuts text into `{text, kind}`; the pieces add up to the text. */
export function* tokens(sql) {
  for (const { 0: text, groups, index } of sql.matchAll(TOKEN)) {
    let kind = Object.keys(groups).find((name) => groups[name]);
    if (kind === 'word' && KEYWORDS.has(text.toLowerCase())) kind = 'keyword';
    else if (kind === 'word' && sql[index + text.length] === '(') kind = 'call';
    yield { text, kind };
  }
}

/** A name as SQL, which is a name whatever it holds. */
export const quoted = (name) =>
  /^[a-z_][a-z0-9_]*$/.test(name) && !KEYWORDS.has(name) ? name : `"${name.replaceAll('"', '""')}"`;

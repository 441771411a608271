// Reads a JSON result as it arrives. A row stays JSON text until it is shown, because JSON.parse
// would round 64-bit integers and decimals.

/** Finds where the values of a JSON text begin and end, across any number of chunks. */
export class Scanner {
  depth = 0;
  #inString = false;
  #escaped = false;

  /** Takes the next character, and tells whether it lies outside every string. */
  take(character) {
    if (this.#inString) {
      this.#inString = this.#escaped || character !== '"';
      this.#escaped = !this.#escaped && character === '\\';
      return false;
    }
    if (character === '"') this.#inString = true;
    else if (character === '[' || character === '{') this.depth++;
    else if (character === ']' || character === '}') this.depth--;
    return !this.#inString;
  }
}

/** A row's cells: null for NULL, a string's text, and any other value just as the server wrote it. */
export function cellsOf(row) {
  const scanner = new Scanner();
  const cells = [];
  let start = 1;
  for (let at = 0; at < row.length; at++) {
    if (scanner.take(row[at]) && (scanner.depth === 0 || (scanner.depth === 1 && row[at] === ','))) {
      const cell = row.slice(start, at);
      cells.push(cell === 'null' || cell.startsWith('"') ? JSON.parse(cell) : cell);
      start = at + 1;
    }
  }
  return cells;
}

const MOST_ROWS = 100_000;
const MOST_CHARACTERS = 64_000_000;
const [COLUMNS, ROWS, REPORT] = [0, 1, 2];

/** Takes `{"columns": […], "rows": [[…], …], "report": {…}}` in pieces. */
export class ResultReader {
  columns = null;
  rows = [];
  /** Only a whole result has one: the server writes it last. */
  report = null;
  /** Whether there were more rows than a page should hold. */
  overflowed = false;

  #scanner = new Scanner();
  #member = COLUMNS;
  #pending = null;
  #characters = 0;

  push(chunk) {
    let start = 0;
    for (let at = 0; at < chunk.length && !this.overflowed; at++) {
      const before = this.#scanner.depth;
      this.#scanner.take(chunk[at]);
      const after = this.#scanner.depth;
      const level = this.#member === ROWS ? 2 : 1;
      if (before === level && after > level) {
        this.#pending = '';
        start = at;
      } else if (before > level && after === level) {
        this.#accept(this.#pending + chunk.slice(start, at + 1));
        this.#pending = null;
      }
      if (before === 2 && after === 1) this.#member++;
    }
    if (this.#pending !== null) this.#pending += chunk.slice(start);
  }

  #accept(text) {
    if (this.#member === COLUMNS) this.columns = JSON.parse(text);
    else if (this.#member === REPORT) this.report = JSON.parse(text);
    // An object among the rows is the problem of a query that failed late.
    else if (text.startsWith('[')) this.#addRow(text);
  }

  #addRow(text) {
    this.overflowed = this.rows.length === MOST_ROWS || this.#characters > MOST_CHARACTERS;
    if (!this.overflowed) this.rows.push(text);
    this.#characters += text.length;
  }
}

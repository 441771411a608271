package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.sql.parser.Mark.Placeholder;
import dev.isinglass.storage.catalog.Formats;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Respells the short forms that analysts know from PostgreSQL and DuckDB, for [TokenRewriter].
record ShortForms(Lexemes in, TokenStream out, Nesting nesting) {
  /// As the function of a [Bracket]: a name that no call can have.
  private static final String REPLACEMENTS = "* REPLACE";

  private static final Set<String> AFTER_KEY =
      Keywords.words(
          "; ) ASC DESC NULLS HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT");

  /// Takes the short form that begins with the token last taken; false if there is none.
  boolean respell(Lexeme first) {
    String clause = nesting.current().clause;
    if (first.type() == Lexeme.Type.STRING) {
      return clause.equals("FROM")
          && out.after("FROM", "JOIN")
          && !in.peek(-3).is("DISTINCT")
          && file(first);
    }
    if (out.after(".", "AS")) {
      return false;
    }

    if (first.is("LATERAL")) {
      // A function in FROM reads the items to its left without being told to.
      return in.next().isName() && in.peek(1).is("(");
    }
    if (first.isAny("ANY", "SOME", "ALL") && out.after("LIKE", "ILIKE") && in.next().is("(")) {
      out.mark(first, first.is("ALL") ? Placeholder.ALL_PATTERNS : Placeholder.ANY_PATTERN);
      return true;
    }
    if (first.is("ALL") && out.after("BY") && !in.peek(-3).is("PARTITION") && endsKey(in.next())) {
      out.mark(first, Placeholder.ALL_ITEMS);
      return true;
    }
    if (first.is("AS") && nesting.current().isCallOf(REPLACEMENTS) && in.next().isName()) {
      out.add(first, ",");
      out.name(in.next(), in.take().text());
      return true;
    }
    return clause.equals("SELECT") && out.after("*") && starOption(first);
  }

  private static boolean endsKey(Lexeme next) {
    return next.type() == Lexeme.Type.END || AFTER_KEY.contains(next.key());
  }

  /// `* EXCLUDE (a, b)` and `* REPLACE (a + 1 AS a)` become an item of their own after the `*`.
  private boolean starOption(Lexeme word) {
    boolean afterStar = in.peek(-3).isAny("SELECT", "DISTINCT", "ALL", ",", ".");
    if (!afterStar
        || !word.isAny("EXCLUDE", "REPLACE")
        || !(in.next().is("(") || in.next().isName())) {
      return false;
    }
    out.add(word, ",");
    out.mark(word, word.is("EXCLUDE") ? Placeholder.STAR_EXCLUDE : Placeholder.STAR_REPLACE);
    Lexeme next = in.take();
    out.add(next, "(");
    if (next.is("(")) {
      nesting.open(next);
      nesting.current().function = word.is("REPLACE") ? REPLACEMENTS : "";
    } else {
      out.name(next, next.text());
      out.add(next, ")");
    }
    return true;
  }

  /// `FROM 'obs/*.parquet'`
  private boolean file(Lexeme path) {
    String name = path.text().toLowerCase(Locale.ROOT);
    String reader =
        Formats.functionFor(name)
            .or(() -> Optional.of("read_csv").filter(_ -> name.endsWith(".gz")))
            .orElseThrow(
                () ->
                    in.error(
                        ErrorCode.SYNTAX,
                        path,
                        "A path in FROM ends in .parquet, .csv, .arrow, .nc or .zarr; a table's name takes double"
                            + " quotes"));
    out.name(path, reader);
    out.add(path, "(");
    out.string(path, path.text());
    out.add(path, ")");
    return true;
  }
}

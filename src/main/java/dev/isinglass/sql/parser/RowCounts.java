package dev.isinglass.sql.parser;

import dev.isinglass.sql.parser.Mark.Placeholder;
import java.util.Set;

/// Respells LIMIT, OFFSET and FETCH, where Calcite's grammar takes only numbers, as further items
/// of ORDER BY: `ORDER BY a LIMIT 2 * 3` becomes `ORDER BY a, mark, 2 * 3`.
final class RowCounts {
  private static final Set<String> ORDER_CLAUSES = Keywords.words("ORDER LIMIT OFFSET FETCH");

  private final Lexemes in;
  private final TokenStream out;

  RowCounts(Lexemes in, TokenStream out) {
    this.in = in;
    this.out = out;
  }

  /// Whether the keyword begins one of the three clauses.
  static boolean begins(Lexeme word, Bracket bracket) {
    return word.isAny("LIMIT", "OFFSET", "FETCH") && !bracket.isWindow && !bracket.isCall();
  }

  /// Takes what stands between the keyword and its number.
  ///
  /// @param previous the keyword of the clause before
  void begin(Lexeme word, String previous) {
    if (ORDER_CLAUSES.contains(previous)) {
      out.add(word, ",");
    } else {
      out.add(word, "ORDER", "BY");
    }
    out.mark(word, word.is("OFFSET") ? Placeholder.OFFSET : Placeholder.LIMIT);
    out.add(word, ",");
    if (word.is("LIMIT") && in.skip("ALL")) {
      out.add(in.peek(-1), "NULL");
    } else if (word.is("FETCH")) {
      if (!in.skip("NEXT")) {
        in.expect("FIRST");
      }
      if (in.next().isAny("ROW", "ROWS")) {
        out.number(word, "1");
      }
    }
  }

  /// Takes what follows the number, if the word last taken begins that.
  boolean end(Lexeme word, String clause) {
    if (!word.isAny("ROW", "ROWS") || !out.afterOperand()) {
      return false;
    }
    if (clause.equals("FETCH") && in.skip("WITH", "TIES")) {
      out.add(word, ",");
      out.mark(in.peek(-2), Placeholder.WITH_TIES);
    } else if (clause.equals("FETCH")) {
      in.expect("ONLY");
    }
    return clause.equals("FETCH") || clause.equals("OFFSET");
  }
}

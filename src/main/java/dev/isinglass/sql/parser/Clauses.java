package dev.isinglass.sql.parser;

import dev.isinglass.sql.parser.Mark.Placeholder;
import java.util.Set;

/// Follows which clause and which select item a token is in, for [TokenRewriter].
record Clauses(Lexemes in, TokenStream out, Nesting nesting) {
  private static final Set<String> CLAUSES =
      Keywords.words(
          """
          SELECT FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT
          EXCEPT WITH VALUES\
          """);
  private static final Set<String> ORDER_CLAUSES = Keywords.words("ORDER LIMIT OFFSET FETCH");

  /// Takes note of a keyword, which may begin a clause.
  void note(Lexeme keyword) {
    if (keyword.is("JOIN")) {
      nesting.current().clause = "FROM";
    } else if (CLAUSES.contains(keyword.key()) && beginsClause(keyword)) {
      beginClause(keyword);
    }
  }

  /// Calcite's positions leave out parts of some expressions, so select items are measured here.
  void endItem(Lexeme last) {
    if (nesting.current().clause.equals("SELECT")) {
      out.selectItem(nesting.current().itemStart, last.end());
    }
    nesting.current().itemStart =
        (in.next().isAny("DISTINCT", "ALL") ? in.peek(1) : in.next()).start();
    nesting.current().operators = 0;
  }

  /// Respells LIMIT, OFFSET or FETCH, where Calcite's grammar takes only numbers, as further items
  /// of ORDER BY: `ORDER BY a LIMIT 2 * 3` becomes `ORDER BY a, mark, 2 * 3`.
  void beginRowCount(Lexeme word) {
    String previous = nesting.current().clause;
    note(word);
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

  /// Takes what follows a row count, if the word last taken begins that.
  boolean endRowCount(Lexeme word) {
    String clause = nesting.current().clause;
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

  private boolean beginsClause(Lexeme word) {
    return switch (word.key()) {
      case "FROM" -> !out.after("DISTINCT");
      case "GROUP" -> in.next().is("BY");
      case "WITH" -> !nesting.current().clause.equals("FROM");
      default -> true;
    };
  }

  private void beginClause(Lexeme word) {
    if (nesting.current().clause.equals("SELECT")
        && word.isAny("WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY")) {
      out.add(word, "FROM");
      out.mark(word, Placeholder.NO_TABLE);
    }
    if (word.isAny("UNION", "INTERSECT", "EXCEPT")) {
      nesting.countSetOperation();
    }
    endItem(in.peek(-2));
    nesting.current().clause = word.key();
  }
}

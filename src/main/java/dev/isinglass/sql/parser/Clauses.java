package dev.isinglass.sql.parser;

import dev.isinglass.sql.parser.Mark.Placeholder;
import java.util.Set;

/// Follows which clause and which select item a token is in, for [TokenRewriter].
final class Clauses {
  private static final Set<String> CLAUSES =
      Keywords.words(
          """
          SELECT FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT
          EXCEPT WITH VALUES\
          """);
  private final Lexemes in;
  private final TokenStream out;
  private final Nesting nesting;

  Clauses(Lexemes in, TokenStream out, Nesting nesting) {
    this.in = in;
    this.out = out;
    this.nesting = nesting;
  }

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

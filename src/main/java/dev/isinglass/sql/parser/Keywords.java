package dev.isinglass.sql.parser;

import dev.isinglass.expr.SqlText;
import java.util.Set;

/// Decides which words are keywords. Calcite reserves hundreds; here only PostgreSQL's few are
/// always keywords, others only where the grammar needs them, and the rest are names.
final class Keywords {

  private static final Set<String> IN_FRAME_CLAUSE =
      words("UNBOUNDED PRECEDING FOLLOWING CURRENT ROW EXCLUDE NO OTHERS TIES");

  private Keywords() {}

  static Set<String> words(String spaced) {
    return Set.of(spaced.split("\\s+"));
  }

  static boolean isReserved(Lexeme word) {
    return SqlText.RESERVED.contains(word.key());
  }

  /// Whether the word last taken is a keyword where it stands.
  static boolean isKeyword(Lexemes in, TokenStream out, Bracket bracket) {
    Lexeme word = in.peek(-1);
    Lexeme next = in.next();
    if (isReserved(word) || (bracket.inFrameClause && IN_FRAME_CLAUSE.contains(word.key()))) {
      return true;
    }
    return switch (word.key()) {
      case "LEFT", "RIGHT" -> !next.is("(");
      case "ARRAY" -> next.is("[");
      case "EXISTS", "ROLLUP", "CUBE", "TABLE" -> next.is("(");
      case "VALUES" -> next.is("(") || (next.isConstant() && !out.afterName());
      case "ROW" -> next.is("(");
      case "FIRST", "LAST" -> out.after("NULLS");
      case "NULLS" -> next.isAny("FIRST", "LAST") || out.after("IGNORE", "RESPECT");
      case "IGNORE", "RESPECT" -> next.is("NULLS");
      case "BY" -> out.after("GROUP", "ORDER", "PARTITION");
      case "PARTITION" -> next.is("BY");
      case "WITHIN" -> next.is("GROUP") && in.peek(1).is("(");
      case "FILTER" -> next.is("(") && in.peek(1).is("WHERE");
      case "OVER" ->
          out.after(")", "NULLS") && (next.is("(") || (next.isName() && !isReserved(next)));
      case "GROUPING" -> next.is("SETS");
      case "SETS" -> out.after("GROUPING");
      case "ESCAPE" -> out.afterOperand() && next.isConstant();
      case "SIMILAR" -> next.is("TO");
      case "TO" -> out.after("SIMILAR");
      case "UNKNOWN" -> out.after("IS") || (out.after("NOT") && in.peek(-3).is("IS"));
      case "RECURSIVE", "ORDINALITY" -> out.after("WITH") && !next.is("(") && !isQueryName(in);
      case "UNNEST" ->
          next.is("(")
              && bracket.clause.equals("FROM")
              && out.after("FROM", "JOIN", ",", "LATERAL");
      default -> false;
    };
  }

  private static boolean isQueryName(Lexemes in) {
    return in.next().is("AS") && in.peek(1).is("(");
  }
}

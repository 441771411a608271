package dev.isinglass.sql.parser;

import java.util.List;

/// What is known about the innermost open parenthesis, bracket or CASE.
final class Bracket {
  final Lexeme opener;

  /// The function that it belongs to, in upper case; empty if there is none.
  String function = "";

  /// The keyword that began the current clause of a query; empty outside a query.
  String clause = "";

  /// In a select list, the offset of the current item.
  int itemStart;

  /// Whether it stands where a query or a table must.
  boolean holdsQuery;

  boolean isWindow;
  boolean inFrameClause;

  /// Operators since the last comma or clause.
  int operators;

  /// Commas in the clauses of its query, or between the operands of a [TableOperator].
  int items;

  /// Keywords and symbols to add once it is closed.
  String[] suffix = {};

  Bracket(Lexeme opener) {
    this.opener = opener;
  }

  /// Whether the next token is the first of the query that it [#holdsQuery].
  boolean awaitsQuery(TokenStream out) {
    return holdsQuery && (out.isEmpty() || out.after("("));
  }

  /// Whether this holds a function's arguments, and not a query.
  boolean isCall() {
    return !function.isEmpty() && clause.isEmpty();
  }

  boolean isCallOf(String... functions) {
    return isCall() && List.of(functions).contains(function);
  }
}

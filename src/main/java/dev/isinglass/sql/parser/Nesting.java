package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayDeque;
import java.util.Deque;

/// The brackets that are open at a point of the text, and the limits on a statement's shape.
final class Nesting {
  /// Calcite sorts out a run of operators in quadratic time, and the items of a clause are compared
  /// with one another. This allows one run of 10,000.
  private static final long BUDGET = 50_000_000;

  private final Lexemes in;
  private final int limit;
  private final Deque<Bracket> enclosing = new ArrayDeque<>();
  private Bracket current;
  private long cost;
  private int setOperations;

  Nesting(Lexemes in, int limit) {
    this.in = in;
    this.limit = limit;
    this.current = new Bracket(in.next());
  }

  Bracket current() {
    return current;
  }

  Bracket open(Lexeme opener) {
    if (enclosing.size() >= limit) {
      throw in.error(
          ErrorCode.LIMIT, opener, "The statement is nested more than " + limit + " deep");
    }
    enclosing.push(current);
    current = new Bracket(opener);
    return current;
  }

  /// Returns the bracket that it closes.
  Bracket close(Lexeme closer) {
    if (enclosing.isEmpty() || (closer.is("END") && !current.opener.is("CASE"))) {
      throw in.error(ErrorCode.SYNTAX, closer, "Unexpected " + closer.text());
    }
    if (!current.opener.is(closer.is(")") ? "(" : closer.is("]") ? "[" : "CASE")) {
      throw neverClosed();
    }
    Bracket closed = current;
    current = enclosing.pop();
    return closed;
  }

  void checkAllClosed() {
    if (!enclosing.isEmpty()) {
      throw neverClosed();
    }
  }

  void countOperators(int count) {
    current.operators += count;
    spend((long) count * current.operators);
  }

  void countComma() {
    if (!current.clause.isEmpty() && !current.clause.equals("VALUES")) {
      spend(++current.items);
    }
  }

  void countSetOperation() {
    spend(++setOperations);
  }

  private void spend(long more) {
    cost += more;
    if (cost > BUDGET) {
      throw in.error(
          ErrorCode.LIMIT,
          in.peek(-1),
          "The statement has too many operators or items in a row; an IN list or VALUES may be any"
              + " length");
    }
  }

  private IsinglassException neverClosed() {
    return in.error(
        ErrorCode.SYNTAX,
        current.opener,
        current.opener.is("CASE") ? "This CASE has no END" : "This bracket is never closed");
  }
}

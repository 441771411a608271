package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/// Regroups a run of arithmetic and text operators by PostgreSQL's precedence. Calcite binds `||`
/// as tightly as `*`, and has no `^` or `~`.
public final class OperatorChain<T> {
  public static final String AT_TIME_ZONE = "AT TIME ZONE";

  private static final Set<SqlOperator> CHAINED =
      Set.of(
          SqlStdOperatorTable.PLUS,
          SqlStdOperatorTable.MINUS,
          SqlStdOperatorTable.MULTIPLY,
          SqlStdOperatorTable.DIVIDE,
          SqlStdOperatorTable.PERCENT_REMAINDER,
          SqlStdOperatorTable.CONCAT);

  /// Each operator nests its left side one deeper, and the planner's walks are recursive.
  private static final int LONGEST = 1000;

  /// Applies one operator.
  @FunctionalInterface
  public interface Combiner<T> {
    /// The value of `left symbol right`.
    ///
    /// @param at the right side's first operand, as the place to show in an error
    T combine(T left, String symbol, T right, SqlNode at);
  }

  private final List<SqlNode> operands = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private final Function<SqlNode, T> operand;
  private final Combiner<T> combiner;
  private int next;

  private OperatorChain(Function<SqlNode, T> operand, Combiner<T> combiner) {
    this.operand = operand;
    this.combiner = combiner;
  }

  public static boolean isChain(SqlNode node) {
    return node instanceof SqlCall call && CHAINED.contains(call.getOperator());
  }

  /// Evaluates a chain from left to right, tighter operators first.
  public static <T> T fold(
      ParsedSql sql, SqlCall chain, Function<SqlNode, T> operand, Combiner<T> combiner) {
    OperatorChain<T> flat = new OperatorChain<>(operand, combiner);
    flat.flatten(sql, chain);
    if (flat.symbols.size() > LONGEST) {
      throw sql.text()
          .error(ErrorCode.LIMIT, chain, "More than " + LONGEST + " arithmetic operators in a row");
    }
    return flat.climb(0);
  }

  private void flatten(ParsedSql sql, SqlCall chain) {
    Deque<SqlCall> pending = new ArrayDeque<>();
    SqlNode node = chain;
    while (true) {
      while (isChain(node) && (node.equals(chain) || !isParenthesized((SqlCall) node))) {
        pending.push((SqlCall) node);
        node = ((SqlCall) node).operand(0);
      }
      boolean afterMark = sql.mark(node) instanceof Mark.Infix;
      if (sql.mark(node) instanceof Mark.Infix(String symbol)) {
        symbols.set(symbols.size() - 1, symbol);
      } else {
        operands.add(node);
      }
      if (pending.isEmpty()) {
        return;
      }
      SqlCall call = pending.pop();
      if (!afterMark) {
        symbols.add(call.getOperator().getName());
      }
      node = call.operand(1);
    }
  }

  /// Calcite drops parentheses, but widens the position of what they held.
  private static boolean isParenthesized(SqlCall call) {
    return SourceText.start(call) < SourceText.start(call.operand(0));
  }

  private T climb(int weakest) {
    T left = operand.apply(operands.get(next));
    while (next < symbols.size() && precedence(symbols.get(next)) >= weakest) {
      String symbol = symbols.get(next++);
      SqlNode at = operands.get(next);
      left = combiner.combine(left, symbol, climb(precedence(symbol) + 1), at);
    }
    return left;
  }

  private static int precedence(String symbol) {
    return switch (symbol) {
      case AT_TIME_ZONE -> 4;
      case "^" -> 3;
      case "*", "/", "%" -> 2;
      case "+", "-" -> 1;
      default -> 0;
    };
  }
}

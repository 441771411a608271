package dev.isinglass.sql.expression;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.number.IntegerFunctions;
import dev.isinglass.expr.number.MathFunctions;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.parser.ParsedSql;
import dev.isinglass.sql.parser.SourceText;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/// Regroups a run of arithmetic and text operators by PostgreSQL's precedence. Calcite binds `||`
/// as tightly as `*`, and has no `^` or `~`.
final class OperatorChain {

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

  private final List<SqlNode> operands = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private final Block block;
  private int next;

  private OperatorChain(Block block) {
    this.block = block;
  }

  static boolean isChain(SqlNode node) {
    return node instanceof SqlCall call && CHAINED.contains(call.getOperator());
  }

  /// Binds a chain from left to right, tighter operators first.
  static Expr bind(Block block, SqlCall chain) {
    ParsedSql sql = block.environment.sql();
    OperatorChain flat = new OperatorChain(block);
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

  private Expr climb(int weakest) {
    Expr left = block.bind(operands.get(next));
    while (next < symbols.size() && precedence(symbols.get(next)) >= weakest) {
      String symbol = symbols.get(next++);
      SqlNode at = operands.get(next);
      List<Expr> sides = List.of(left, climb(precedence(symbol) + 1));
      left = block.environment.at(at, () -> infix(sides.get(0), symbol, sides.get(1)));
    }
    return left;
  }

  private static int precedence(String symbol) {
    return switch (symbol) {
      case Mark.Infix.AT_TIME_ZONE -> 4;
      case "^" -> 3;
      case "*", "/", "%" -> 2;
      case "+", "-" -> 1;
      default -> 0;
    };
  }

  private static Expr infix(Expr left, String symbol, Expr right) {
    return switch (symbol) {
      case "+" -> Calls.of(Builtin.ADD, left, right);
      case "-" -> Calls.of(Builtin.SUBTRACT, left, right);
      case "*" -> Calls.of(Builtin.MULTIPLY, left, right);
      case "/" -> Calls.of(Builtin.DIVIDE, left, right);
      case "%" -> Calls.of(Builtin.MODULO, left, right);
      case "^" -> Calls.of(MathFunctions.POWER, left, right);
      case "||" -> Calls.of(Builtin.CONCATENATE, left, right);
      case "&" -> Calls.of(IntegerFunctions.BITWISE_AND, left, right);
      case "|" -> Calls.of(IntegerFunctions.BITWISE_OR, left, right);
      case "<<" -> Calls.of(IntegerFunctions.SHIFT_LEFT, left, right);
      case ">>" -> Calls.of(IntegerFunctions.SHIFT_RIGHT, left, right);
      case "@>" -> Calls.of(NestedFunctions.ARRAY_HAS_ALL, left, right);
      case "<@" -> Calls.of(NestedFunctions.ARRAY_HAS_ALL, right, left);
      case "&&" -> Calls.of(NestedFunctions.ARRAY_HAS_ANY, left, right);
      case "~" -> Calls.of(RegexFunctions.REGEXP_LIKE, left, right);
      case "~*" -> Calls.of(RegexFunctions.REGEXP_LIKE, left, right, Exprs.text("i"));
      case "!~", "!~*" -> Calls.not(infix(left, symbol.substring(1), right));
      case Mark.Infix.AT_TIME_ZONE -> Calls.of(TimeFunctions.AT_TIME_ZONE, right, left);
      default ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED, "The operator " + symbol + " is not supported");
    };
  }
}

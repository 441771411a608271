package dev.isinglass.sql.function;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.jspecify.annotations.Nullable;

/// A call by name, with the clauses that may follow it.
///
/// @param node the call without those clauses
/// @param order from `ORDER BY` among the arguments, or from `WITHIN GROUP`
/// @param nulls `IGNORE_NULLS` or `RESPECT_NULLS`
/// @param window a window's name or definition
public record FunctionCall(
    SqlCall node,
    List<SqlNode> order,
    @Nullable SqlNode filter,
    @Nullable SqlKind nulls,
    @Nullable SqlNode window) {
  private static final Set<SqlKind> CLAUSES =
      EnumSet.of(
          SqlKind.OVER,
          SqlKind.FILTER,
          SqlKind.WITHIN_GROUP,
          SqlKind.IGNORE_NULLS,
          SqlKind.RESPECT_NULLS);

  public static boolean isOne(SqlCall call) {
    return call.getOperator() instanceof SqlUnresolvedFunction || CLAUSES.contains(call.getKind());
  }

  public static FunctionCall of(SqlCall outermost) {
    List<SqlNode> order = List.of();
    SqlNode filter = null;
    SqlKind nulls = null;
    SqlNode window = null;
    SqlCall call = outermost;
    for (; CLAUSES.contains(call.getKind()); call = call.operand(0)) {
      switch (call.getKind()) {
        case OVER -> window = call.operand(1);
        case FILTER -> filter = call.operand(1);
        case WITHIN_GROUP -> order = call.<SqlNodeList>operand(1);
        default -> nulls = call.getKind();
      }
    }
    return new FunctionCall(call, order, filter, nulls, window);
  }

  /// In lower case, with any qualifier.
  String name() {
    return String.join(".", node.getOperator().getNameAsId().names).toLowerCase(Locale.ROOT);
  }

  public List<SqlNode> args() {
    return node.getOperandList();
  }

  boolean isDistinct() {
    SqlLiteral quantifier = node.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  /// Whether it has a clause that only an aggregate can have.
  boolean hasAggregateClauses() {
    return isDistinct() || !order.isEmpty() || filter != null;
  }
}

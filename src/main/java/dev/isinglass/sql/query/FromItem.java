package dev.isinglass.sql.query;

import dev.isinglass.sql.function.TableFunctions;
import dev.isinglass.sql.scope.Names;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/// An item of FROM, without the LATERAL and the aliases around it.
record FromItem(
    SqlNode node, boolean lateral, @Nullable String alias, List<SqlNode> columnAliases) {
  static FromItem of(SqlNode item) {
    List<SqlNode> parts =
        item.getKind() == SqlKind.AS ? ((SqlCall) item).getOperandList() : List.of(item);
    SqlNode node = parts.getFirst();
    boolean lateral = node.getKind() == SqlKind.LATERAL;
    return new FromItem(
        lateral ? ((SqlCall) node).operand(0) : node,
        lateral,
        parts.size() > 1 ? Names.of(parts.get(1)) : null,
        parts.subList(Math.min(2, parts.size()), parts.size()));
  }

  String aliasOr(String name) {
    return alias == null ? name : alias;
  }

  boolean isUnnest() {
    return node.getKind() == SqlKind.UNNEST || TableFunctions.inFrom(node) != null;
  }

  /// Whether it is a function such as `generate_series(1, 9)`, whose rows are the same for every
  /// row to its left.
  boolean isConstantFunction() {
    SqlCall call = TableFunctions.inFrom(node);
    return call != null && isConstant(call);
  }

  private static boolean isConstant(@Nullable SqlNode part) {
    return part instanceof SqlCall call
        ? call.operandCount() > 0 && call.getOperandList().stream().allMatch(FromItem::isConstant)
        : !(part instanceof SqlIdentifier || part instanceof SqlNodeList);
  }

  /// Whether it may read the items to its left.
  boolean seesLeft() {
    return lateral || isUnnest();
  }
}

package dev.isinglass.sql;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/// An item of ORDER BY.
record Ordered(Expr value, boolean descending, boolean nullsFirst) {
  /// Reads the direction, and gives what is left of `item` to `bind`.
  static Ordered of(SqlNode item, Function<SqlNode, Expr> bind) {
    SqlKind nulls = item.getKind();
    boolean placed = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = placed ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    Expr value = bind.apply(descending ? ((SqlCall) directed).operand(0) : directed);
    return new Ordered(value, descending, placed ? nulls == SqlKind.NULLS_FIRST : descending);
  }

  static List<Expr> values(List<Ordered> order) {
    return order.stream().map(Ordered::value).toList();
  }

  /// A binary string that puts rows in this order when it ascends, and is never NULL.
  static Expr place(List<Ordered> order) {
    return Calls.of(
        Builtin.SORT_KEY,
        order.stream()
            .flatMap(
                key ->
                    Stream.of(
                        key.value,
                        key.descending ? Expr.TRUE : Expr.FALSE,
                        key.nullsFirst ? Expr.TRUE : Expr.FALSE))
            .toList());
  }

  /// The same order, by a value that a sort can take: a nested one gives way to its [#place].
  Ordered sortable() {
    return value.type().kind().isNested() ? new Ordered(place(List.of(this)), false, false) : this;
  }

  Ordered reversed() {
    return new Ordered(value, !descending, !nullsFirst);
  }

  /// A column that is ordered by twice counts the first time only.
  ///
  /// @param columns where the value of each item is
  static RelCollation collation(List<Ordered> order, List<Integer> columns) {
    Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
    for (int i = 0; i < order.size(); i++) {
      keys.putIfAbsent(columns.get(i), order.get(i).on(columns.get(i)));
    }
    return RelCollations.of(List.copyOf(keys.values()));
  }

  RexFieldCollation on(RexNode key) {
    SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
    return new RexFieldCollation(
        key, descending ? EnumSet.of(SqlKind.DESCENDING, nulls) : EnumSet.of(nulls));
  }

  private RelFieldCollation on(int column) {
    return new RelFieldCollation(
        column,
        descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
        nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST);
  }
}

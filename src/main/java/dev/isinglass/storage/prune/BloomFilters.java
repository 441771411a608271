package dev.isinglass.storage.prune;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.storage.RowGroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Asks a row group's bloom filters about the equalities in a predicate.
final class BloomFilters {
  /// With more items than this, one of them is likely to be a false positive.
  private static final int MOST_ITEMS = 128;

  private BloomFilters() {}

  /// Whether the predicate is proved true for no row.
  static boolean ruleOut(Expr predicate, RowGroup group, int[] columns) {
    if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, _))) {
      return false;
    }
    return switch (function) {
      case AND, IMPLIED -> args.stream().anyMatch(arg -> ruleOut(arg, group, columns));
      case OR ->
          args.size() <= MOST_ITEMS && args.stream().allMatch(arg -> ruleOut(arg, group, columns));
      case EQUAL -> lacksAll(args, group, columns) || lacksAll(args.reversed(), group, columns);
      case IN -> args.size() <= MOST_ITEMS && lacksAll(args, group, columns);
      default -> false;
    };
  }

  /// @param args a column, then the values to look for
  private static boolean lacksAll(List<Expr> args, RowGroup group, int[] columns) {
    return args.getFirst() instanceof Expr.Column(int index, DataType type)
        && args.stream()
            .skip(1)
            .allMatch(
                item ->
                    item instanceof Expr.Literal(Object value, _)
                        && item.type().equals(type)
                        && lacks(group, columns[index], value));
  }

  private static boolean lacks(RowGroup group, int column, @Nullable Object value) {
    if (value instanceof Double number && number == 0) {
      // The zeros are equal in SQL, but hash differently.
      return !group.mightContain(column, 0.0) && !group.mightContain(column, -0.0);
    }
    return value == null || !group.mightContain(column, value);
  }
}

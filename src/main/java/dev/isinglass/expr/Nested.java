package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.sdk.SqlType;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lists, maps and structs, which are all boxed as a `List` of items.
public final class Nested {
  private Nested() {}

  /// The type of the item at `index`: an element, an entry as a struct, or a field.
  public static DataType itemType(DataType type, int index) {
    return switch (type.kind()) {
      case LIST -> type.child(0);
      case MAP -> DataType.struct(type.children());
      case STRUCT -> type.child(index);
      default -> throw new IllegalArgumentException(type + " has no items");
    };
  }

  /// Orders two boxed values of one type as ORDER BY does: NaN above the other floats, NULL above
  /// everything, text by code points, and nested values item by item.
  @SuppressWarnings("unchecked")
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    return switch (left) {
      case Double real -> Double.compare(real + 0.0, (Double) right + 0.0);
      case String _ -> SqlType.VARCHAR.compare(left, right);
      case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) right);
      case Period months -> Long.compare(months.toTotalMonths(), ((Period) right).toTotalMonths());
      case List<?> items -> compareItems(items, (List<?>) right);
      default -> ((Comparable<Object>) left).compareTo(right);
    };
  }

  private static int compareItems(List<?> left, List<?> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }
}

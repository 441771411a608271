package dev.isinglass.exec.window;

import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.nested.Series;
import org.jspecify.annotations.Nullable;

/// Steps through one row's list, map or series, and gives NULLs once it has ended.
final class Elements {
  private final Items items;
  private final @Nullable Series series;
  private final int size;
  private final Vector first;

  /// Where a map's values go.
  private final @Nullable Vector second;

  private int next;

  /// @param produced takes the elements at `index`, and a map's values after that
  Elements(Vector values, int row, Vector[] produced, int index) {
    boolean absent = values.isNull(row);
    items = Items.of(values, row);
    series = !absent && items.isSeries() ? Series.of(items, values.type().child(0)) : null;
    size = absent || series != null ? 0 : items.size();
    first = produced[index];
    second = values.type().kind() == Kind.MAP ? produced[index + 1] : null;
  }

  boolean hasNext() {
    return series == null ? next < size : series.hasNext();
  }

  void appendNext() {
    if (!hasNext()) {
      first.appendNull();
      if (second != null) {
        second.appendNull();
      }
    } else if (series != null) {
      series.appendNext(first);
    } else if (second == null) {
      items.appendTo(next++, first);
    } else {
      Items entry = items.nested(next++);
      entry.appendTo(0, first);
      entry.appendTo(1, second);
    }
  }
}

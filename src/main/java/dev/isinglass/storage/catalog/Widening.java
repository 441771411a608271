package dev.isinglass.storage.catalog;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.StoredIntervals;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Converts a file's values and bounds to the [CommonType] of their column.
///
/// Every conversion keeps the order, and bounds go through the same one as values, so converted
/// bounds hold the converted values even where that rounds (BIGINT to DOUBLE).
final class Widening {
  private Widening() {}

  static Interval interval(Interval stored, DataType from, DataType to) {
    if (from.kind() == to.kind()) {
      return stored;
    }
    Interval values;
    if (!stored.hasValues()) {
      values = StoredIntervals.empty(to);
    } else {
      values =
          StoredIntervals.between(to, value(stored.low(), from, to), value(stored.high(), from, to))
              .orElseThrow();
    }
    return values.withNull(stored.mayBeNull()).withNaN(stored.mayBeNaN());
  }

  /// Whether a value of the wider type is boxed as the narrower type's equal value is.
  static boolean keepsBox(DataType from, DataType to) {
    return from.kind() == to.kind()
        || (from.kind().isInteger() && to.kind().isInteger())
        || (from.kind().isFloat() && to.kind().isFloat());
  }

  static @Nullable Object value(@Nullable Object value, DataType from, DataType to) {
    if (value == null || from.equals(to)) {
      return value;
    }
    return switch (to.kind()) {
      case DOUBLE -> ((Number) value).doubleValue();
      case DECIMAL ->
          (value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value)
              .setScale(to.scale());
      case TIMESTAMP -> local(value);
      case TIMESTAMP_TZ ->
          value instanceof Instant ? value : local(value).toInstant(ZoneOffset.UTC);
      case VARBINARY -> ((String) value).getBytes(StandardCharsets.UTF_8);
      case LIST -> elements((List<?>) value, from.child(0), to.child(0));
      case MAP ->
          elements(
              (List<?>) value, DataType.struct(from.children()), DataType.struct(to.children()));
      case STRUCT -> members((List<?>) value, from, to);
      default -> value;
    };
  }

  /// Makes `target` the values of `source`.
  ///
  /// @throws ArithmeticException if a time is beyond the range of a finer unit
  static void vector(Vector source, Vector target) {
    DataType from = source.type();
    DataType to = target.type();
    int rows = source.size();
    Buffer in = source.values();
    Buffer out = target.values();
    boolean whole = source.layout() == Layout.INT32 || source.layout() == Layout.INT64;
    if (from.kind() == Kind.NULL) {
      target.resetToNulls(rows);
    } else if (from.kind() == Kind.REAL) {
      target.reset(rows);
      for (int row = 0; row < rows; row++) {
        out.setDouble(row, in.getFloat(row));
      }
    } else if (from.kind().isInteger() && to.kind() == Kind.DOUBLE) {
      target.reset(rows);
      for (int row = 0; row < rows; row++) {
        out.setDouble(row, (double) integer(source, row));
      }
    } else if (whole && target.layout() == Layout.INT64) {
      target.reset(rows);
      long factor = unitsPerWhole(to) / unitsPerWhole(from);
      for (int row = 0; row < rows; row++) {
        out.setLong(row, source.isNull(row) ? 0 : Math.multiplyExact(integer(source, row), factor));
      }
    } else if (source.layout() == target.layout()
        && from.scale() == to.scale()
        && !to.kind().isNested()) {
      target.clear();
      Copy.append(source, 0, rows, target);
    } else {
      target.clear();
      for (int row = 0; row < rows; row++) {
        Values.append(target, value(Values.borrow(source, row), from, to));
      }
    }
    target.addNullsOf(source);
  }

  /// Where a struct has the member that the wider struct has at a position; negative if nowhere.
  static int member(DataType from, DataType to, int position) {
    String name = to.children().get(position).name();
    for (int index = 0; index < from.children().size(); index++) {
      if (from.children().get(index).name().equals(name)) {
        return index;
      }
    }
    for (int index = 0; index < from.children().size(); index++) {
      String other = from.children().get(index).name();
      // Where the wider struct has both spellings, they are two members.
      if (ColumnNames.fold(other).equals(ColumnNames.fold(name))
          && to.children().stream().noneMatch(member -> member.name().equals(other))) {
        return index;
      }
    }
    return -1;
  }

  private static long integer(Vector source, int row) {
    return source.layout() == Layout.INT32
        ? source.values().getInt(row)
        : source.values().getLong(row);
  }

  /// Stored units in the number one, or in a day.
  private static long unitsPerWhole(DataType type) {
    return type.kind().isTimestamp() || type.kind() == Kind.INTERVAL
        ? type.unitsPerSecond() * 86_400
        : Math.powExact(10L, type.scale());
  }

  private static LocalDateTime local(Object value) {
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  private static List<@Nullable Object> elements(List<?> elements, DataType from, DataType to) {
    List<@Nullable Object> widened = new ArrayList<>(elements.size());
    elements.forEach(element -> widened.add(value(element, from, to)));
    return widened;
  }

  private static List<@Nullable Object> members(List<?> members, DataType from, DataType to) {
    List<@Nullable Object> widened = new ArrayList<>();
    for (int position = 0; position < to.children().size(); position++) {
      int index = member(from, to, position);
      widened.add(
          index < 0 ? null : value(members.get(index), from.child(index), to.child(position)));
    }
    return widened;
  }
}

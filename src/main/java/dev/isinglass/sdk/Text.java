package dev.isinglass.sdk;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Values, intervals and lists as messages show them. */
final class Text {
  private Text() {}

  static String ofValue(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    return value == null ? "NULL" : value.toString();
  }

  static String of(Interval interval) {
    StringJoiner parts = new StringJoiner(" or ").setEmptyValue("nothing");
    if (interval.hasValues()) {
      parts.add("[" + end(interval.low()) + ", " + end(interval.high()) + "]");
    }
    if (interval.mayBeNaN()) {
      parts.add("NaN");
    }
    if (interval.mayBeNull()) {
      parts.add("NULL");
    }
    return parts.toString();
  }

  /** The items in parentheses. */
  static String list(List<? extends @Nullable Object> items, String separator) {
    StringJoiner parts = new StringJoiner(separator, "(", ")");
    for (Object item : items) {
      parts.add(ofValue(item));
    }
    return parts.toString();
  }

  private static String end(@Nullable Object value) {
    return value == null ? "unbounded" : ofValue(value);
  }
}

package dev.isinglass.column.json;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;

/// How a boxed scalar reads in the text formats: ISO 8601 for time, base64 for binary, and
/// decimals without an exponent.
public final class CellText {
  private CellText() {}

  public static String of(DataType type, Object value) {
    return switch (value) {
      case Double number when type.kind() == Kind.REAL -> Float.toString(number.floatValue());
      case BigDecimal decimal -> decimal.toPlainString();
      case LocalTime time -> time(time, new StringBuilder()).toString();
      case LocalDateTime time -> timestamp(time).toString();
      case Instant instant ->
          timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)).append('Z').toString();
      case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
      default -> value.toString();
    };
  }

  private static StringBuilder timestamp(LocalDateTime time) {
    return time(time.toLocalTime(), new StringBuilder(32).append(time.toLocalDate()).append('T'));
  }

  /// Seconds always, then none, six or nine digits: the widths that every ISO parser takes.
  private static StringBuilder time(LocalTime time, StringBuilder text) {
    digits(time.getHour(), 100, text).append(':');
    digits(time.getMinute(), 100, text).append(':');
    digits(time.getSecond(), 100, text);
    int nanos = time.getNano();
    if (nanos % 1000 != 0) {
      return digits(nanos, 1_000_000_000, text.append('.'));
    }
    return nanos == 0 ? text : digits(nanos / 1000, 1_000_000, text.append('.'));
  }

  private static StringBuilder digits(int value, int below, StringBuilder text) {
    for (int place = below / 10; place > 0; place /= 10) {
      text.append((char) ('0' + value / place % 10));
    }
    return text;
  }
}

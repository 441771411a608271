package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads values from text, as a cast does. It leaves the range of the type to [Casts].
final class ValueParser {
  /// Longer text is no number or time, and is not handed to a parser that is slower than linear.
  private static final int LONGEST = 2000;

  static final String NUMBER = "[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)";
  private static final String CLOCK = "(\\d{1,9}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d++))?)?";
  private static final String ZONE = " *+([+-]\\d\\d(?::?\\d\\d){0,2}|[A-Za-z][\\w/-]*+)?";
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern DECIMAL = Pattern.compile(NUMBER + "(?:[eE][+-]?\\d{1,9})?");
  private static final Pattern TIME = Pattern.compile(CLOCK + "(?:[+-]\\d\\d(?::\\d\\d)?)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "([+-]?\\d{4,9})[-/](\\d{1,2})[-/](\\d{1,2})(?:(?:(?:[Tt]| ++)"
              + CLOCK
              + "|(?= ++[+-]))"
              + ZONE
              + ")?");

  /// ISO 8601's basic form, without separators.
  private static final Pattern BASIC_TIMESTAMP =
      Pattern.compile(
          "(\\d{4})(\\d\\d)(\\d\\d)(?:[Tt ](\\d\\d):?(\\d\\d)(?::?(\\d\\d)(?:\\.(\\d++))?)?"
              + ZONE
              + ")?");

  private ValueParser() {}

  /// The value in the type's boxed class, but any exact number as a `BigDecimal` or `Long`; null
  /// if the text is no such value.
  static @Nullable Object parse(String text, DataType type) {
    try {
      if (type.kind() == Kind.VARBINARY) {
        return text.startsWith("\\x")
            ? HexFormat.of().parseHex(text, 2, text.length())
            : text.getBytes(StandardCharsets.UTF_8);
      }
      if (type.kind() == Kind.LIST) {
        return ListParser.parse(text, type);
      }
      String trimmed = text.strip();
      return trimmed.length() > LONGEST ? null : parseTrimmed(trimmed, type.kind());
    } catch (DateTimeException | IllegalArgumentException | ArithmeticException invalid) {
      return null;
    }
  }

  private static @Nullable Object parseTrimmed(String text, Kind kind) {
    return switch (kind) {
      case BOOLEAN -> truth(text.toLowerCase(Locale.ROOT));
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          INTEGER.matcher(text).matches() ? new BigDecimal(text) : null;
      case DECIMAL -> DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
      case REAL, DOUBLE -> real(text, kind);
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> timestamp(text, kind);
      case TIME -> {
        Matcher time = TIME.matcher(text);
        yield time.matches() ? LocalTime.ofNanoOfDay(clock(time, 1).toNanos()) : null;
      }
      case INTERVAL, INTERVAL_MONTHS -> IntervalParser.parse(text.toLowerCase(Locale.ROOT), kind);
      case NULL, VARCHAR, VARBINARY, LIST, MAP, STRUCT -> null;
    };
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> null;
    };
  }

  private static @Nullable Double real(String text, Kind kind) {
    if (DECIMAL.matcher(text).matches()) {
      double value = kind == Kind.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
      return Double.isFinite(value) ? value : null;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "infinity", "+inf", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /// As in PostgreSQL, only a type with a time zone heeds the text's.
  private static @Nullable Object timestamp(String text, Kind kind) {
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches() && !parts.usePattern(BASIC_TIMESTAMP).matches()) {
      return null;
    }
    LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    Duration time = parts.group(4) == null ? Duration.ZERO : clock(parts, 4);
    if (time.compareTo(Duration.ofDays(1)) > 0) {
      return null;
    }
    ZoneId zone = parts.group(8) == null ? ZoneOffset.UTC : TimeZones.find(parts.group(8));
    if (zone == null) {
      return null;
    }
    LocalDateTime local = date.atStartOfDay().plus(time);
    return switch (kind) {
      case DATE -> date;
      case TIMESTAMP -> local;
      default -> TimeZones.instant(local, zone);
    };
  }

  private static Duration clock(Matcher parts, int hours) {
    int minutes = number(parts, hours + 1);
    int seconds = number(parts, hours + 2);
    // As in PostgreSQL, a leap second is the first of the next minute.
    if (minutes > 59 || seconds > 60) {
      throw new DateTimeException("Not a time");
    }
    String fraction = parts.group(hours + 3);
    int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "00000000", 0, 9, 10);
    return Duration.ofSeconds(number(parts, hours) * 3600L + minutes * 60L + seconds, nanos);
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}

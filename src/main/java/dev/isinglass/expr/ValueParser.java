package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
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

  private static final String NUMBER = "[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)";
  private static final String CLOCK = "(\\d{1,9}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d++))?)?";
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern DECIMAL = Pattern.compile(NUMBER + "(?:[eE][+-]?\\d{1,9})?");
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "([+-]?\\d{4,9})[-/](\\d{1,2})[-/](\\d{1,2})(?:(?:[Tt]| ++)"
              + CLOCK
              + " *+([+-]\\d\\d(?::?\\d\\d){0,2}|[A-Za-z][\\w/-]*+)?)?");
  private static final Pattern INTERVAL_PART =
      Pattern.compile("\\G *+(?:([+-]?)" + CLOCK + "|(" + NUMBER + ") *+([a-z]*+))");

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
      case INTERVAL, INTERVAL_MONTHS -> interval(text.toLowerCase(Locale.ROOT), kind);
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
      case "nan" -> Double.NaN;
      case "inf", "infinity", "+inf", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /// As in PostgreSQL, only a type with a time zone heeds the text's.
  private static @Nullable Object timestamp(String text, Kind kind) {
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches()) {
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
    if (minutes > 59 || seconds > 59) {
      throw new DateTimeException("Not a time");
    }
    String fraction = parts.group(hours + 3);
    int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "00000000", 0, 9, 10);
    return Duration.ofSeconds(number(parts, hours) * 3600L + minutes * 60L + seconds, nanos);
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static @Nullable Object interval(String text, Kind kind) {
    boolean ago = text.endsWith(" ago");
    String body = ago ? text.substring(0, text.length() - 4).strip() : text;
    Matcher part = INTERVAL_PART.matcher(body);
    BigDecimal total = BigDecimal.ZERO;
    int end = 0;
    while (part.find()) {
      BigDecimal amount = amount(part, kind);
      if (amount == null) {
        return null;
      }
      total = total.add(ago ? amount.negate() : amount);
      end = part.end();
    }
    if (end == 0 || end < body.length()) {
      return null;
    }
    if (kind == Kind.INTERVAL_MONTHS) {
      return Period.ofMonths(total.intValueExact());
    }
    BigDecimal seconds = total.setScale(0, RoundingMode.FLOOR);
    return Duration.ofSeconds(
        seconds.longValueExact(), total.subtract(seconds).movePointRight(9).longValue());
  }

  /// One part of an interval in months or seconds, or null if it belongs to the other kind.
  private static @Nullable BigDecimal amount(Matcher part, Kind kind) {
    if (part.group(6) == null) {
      Duration time = part.group(1).equals("-") ? clock(part, 2).negated() : clock(part, 2);
      return kind == Kind.INTERVAL
          ? BigDecimal.valueOf(time.toSeconds()).add(BigDecimal.valueOf(time.toNanosPart(), 9))
          : null;
    }
    TimeField unit =
        TimeField.find(part.group(7).isEmpty() ? "second" : part.group(7)).orElse(null);
    if (unit == null) {
      return null;
    }
    BigDecimal size =
        kind == Kind.INTERVAL
            ? BigDecimal.valueOf(unit.nanos(), 9)
            : BigDecimal.valueOf(unit.months());
    return size.signum() == 0 ? null : size.multiply(new BigDecimal(part.group(6)));
  }
}

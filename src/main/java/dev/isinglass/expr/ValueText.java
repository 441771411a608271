package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/// Boxed values as a cast to text writes them, which is how PostgreSQL does.
public final class ValueText {
  private static final String FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20";
  private static final int LONGEST_IN_A_MESSAGE = 80;

  private ValueText() {}

  public static String of(Object value, DataType type) {
    return switch (value) {
      case Double real -> real(real, type);
      case BigDecimal decimal -> decimal.toPlainString();
      case LocalDate date -> date.getYear() > 9999 ? date.toString().substring(1) : date.toString();
      case LocalTime time -> clock(Duration.ofNanos(time.toNanoOfDay()));
      case LocalDateTime time -> of(time.toLocalDate(), type) + " " + of(time.toLocalTime(), type);
      case Instant instant -> of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), type) + "+00";
      case Duration duration -> duration(duration);
      case Period period -> months(period.toTotalMonths());
      case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
      case List<?> items -> nested(items, type);
      default -> value.toString();
    };
  }

  /// Text as a SQL literal.
  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /// The start of a user's text, quoted for a message.
  public static String quoteBriefly(String text) {
    return quote(abbreviate(text));
  }

  /// Whether a spreadsheet may run this text. Some trim a cell before they look for a formula in
  /// it.
  public static boolean isFormula(String text) {
    String trimmed = text.stripLeading();
    return text.startsWith("\t")
        || text.startsWith("\r")
        || (!trimmed.isEmpty() && FORMULA_STARTS.indexOf(trimmed.charAt(0)) >= 0);
  }

  /// The start of long text, for a message.
  public static String abbreviate(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_IN_A_MESSAGE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_IN_A_MESSAGE)) + "…";
  }

  /// The shortest decimal that reads back as this finite REAL or DOUBLE.
  static BigDecimal shortest(double value, DataType type) {
    return new BigDecimal(
        type.kind() == Kind.REAL ? Float.toString((float) value) : Double.toString(value));
  }

  private static String real(double value, DataType type) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    BigDecimal digits = shortest(Math.abs(value), type).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < (type.kind() == Kind.REAL ? 6 : 15)) {
      return sign + digits.toPlainString();
    }
    return sign
        + digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + twoDigits(Math.abs(exponent));
  }

  private static String duration(Duration duration) {
    long days = duration.abs().toDays();
    Duration rest = duration.abs().minusDays(days);
    String time = (duration.isNegative() ? "-" : "") + clock(rest);
    if (days == 0) {
      return time;
    }
    return count(duration.isNegative() ? -days : days, "day") + (rest.isZero() ? "" : " " + time);
  }

  private static String months(long months) {
    if (months / 12 == 0) {
      return count(months, "mon");
    }
    return count(months / 12, "year") + (months % 12 == 0 ? "" : " " + count(months % 12, "mon"));
  }

  private static String count(long number, String unit) {
    return number + " " + unit + (number == 1 ? "" : "s");
  }

  private static String clock(Duration time) {
    String fraction =
        time.toNanosPart() == 0
            ? ""
            : BigDecimal.valueOf(time.toNanosPart(), 9)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
    return twoDigits(time.toHours())
        + ":"
        + twoDigits(time.toMinutesPart())
        + ":"
        + twoDigits(time.toSecondsPart())
        + fraction;
  }

  private static String twoDigits(long number) {
    return number < 10 ? "0" + number : Long.toString(number);
  }

  private static String nested(List<?> items, DataType type) {
    boolean struct = type.kind() == Kind.STRUCT;
    StringJoiner text = new StringJoiner(",", struct ? "(" : "{", struct ? ")" : "}");
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      DataType itemType = type.item(i);
      if (item == null) {
        text.add(struct ? "" : "NULL");
      } else {
        String written = of(item, itemType);
        text.add(
            !struct && itemType.kind() == Kind.LIST
                ? written
                : struct ? asField(written) : asElement(written));
      }
    }
    return text.toString();
  }

  /// Text as an element of an array, in quotes if it needs them.
  public static String asElement(String text) {
    return isPlain(text, "{}") && !text.equalsIgnoreCase("NULL")
        ? text
        : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String asField(String text) {
    return isPlain(text, "()")
        ? text
        : '"' + text.replace("\\", "\\\\").replace("\"", "\"\"") + '"';
  }

  private static boolean isPlain(String text, String brackets) {
    return !text.isEmpty()
        && text.chars()
            .noneMatch(c -> c <= ' ' || ",\"\\".indexOf(c) >= 0 || brackets.indexOf(c) >= 0);
  }
}

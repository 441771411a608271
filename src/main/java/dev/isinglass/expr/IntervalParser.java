package dev.isinglass.expr;

import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads intervals: `1 day 2 hours ago`, `1 12:00:00`, `1-6` for years and months, and `P1DT2H`.
final class IntervalParser {
  private static final String NUMBER = ValueParser.NUMBER;
  private static final Pattern YEARS_AND_MONTHS =
      Pattern.compile("([+-]?)(\\d++)-(\\d|0\\d|1[01])");
  private static final Pattern PART =
      Pattern.compile(
          "\\G[ ,]*+(?:(?<sign>[+-]?)(?<first>\\d++):(?<second>[0-5]?\\d)(?::(?<third>[0-5]?\\d))?"
              + "(?<fraction>\\.\\d++)?(?![\\d:])|(?<amount>"
              + NUMBER
              + ") *+(?<unit>[a-z]*+))");
  private static final Pattern ISO =
      Pattern.compile(
          "p(?:(#)y)?(?:(#)m)?(?:(#)w)?(?:(#)d)?(?:t(?:(#)h)?(?:(#)m)?(?:(#)s)?)?(?<![pt])"
              .replace("#", NUMBER));
  private static final List<TimeField> ISO_UNITS =
      List.of(
          TimeField.YEAR,
          TimeField.MONTH,
          TimeField.WEEK,
          TimeField.DAY,
          TimeField.HOUR,
          TimeField.MINUTE,
          TimeField.SECOND);

  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal seconds = BigDecimal.ZERO;
  private boolean hasMonths;
  private boolean hasSeconds;

  private IntervalParser() {}

  /// Null if the text, in lower case, is no interval of this kind.
  ///
  /// @throws ArithmeticException if it is too long, or holds a fraction of a month
  static @Nullable Object parse(String text, Kind kind) {
    boolean ago = text.endsWith(" ago");
    IntervalParser sum = new IntervalParser();
    if (!sum.read(
        text.substring(text.startsWith("@") ? 1 : 0, text.length() - (ago ? 4 : 0)).strip())) {
      return null;
    }
    if (kind == Kind.INTERVAL_MONTHS) {
      return sum.hasMonths && sum.seconds.signum() == 0
          ? Period.ofMonths((ago ? sum.months.negate() : sum.months).intValueExact())
          : null;
    }
    BigDecimal total = ago ? sum.seconds.negate() : sum.seconds;
    BigDecimal whole = total.setScale(0, RoundingMode.FLOOR);
    return sum.hasSeconds && sum.months.signum() == 0
        ? Duration.ofSeconds(
            whole.longValueExact(), total.subtract(whole).movePointRight(9).longValue())
        : null;
  }

  private boolean read(String text) {
    Matcher iso = ISO.matcher(text);
    if (iso.matches()) {
      for (int group = 1; group <= ISO_UNITS.size(); group++) {
        if (iso.group(group) != null) {
          add(iso.group(group), ISO_UNITS.get(group - 1));
        }
      }
      return true;
    }
    Matcher standard = YEARS_AND_MONTHS.matcher(text);
    if (standard.matches()) {
      add(standard.group(1) + standard.group(2), TimeField.YEAR);
      add(standard.group(1) + standard.group(3), TimeField.MONTH);
      return true;
    }
    return readParts(text);
  }

  /// A number without a unit counts days before a clock's time, and seconds at the end.
  private boolean readParts(String text) {
    Matcher part = PART.matcher(text);
    String bare = null;
    int end = 0;
    while (part.find()) {
      end = part.end();
      if (part.group("amount") == null) {
        addClock(part);
        if (bare != null) {
          add(bare, TimeField.DAY);
        }
        bare = null;
      } else if (bare != null) {
        return false;
      } else if (part.group("unit").isEmpty()) {
        bare = part.group("amount");
      } else {
        TimeField unit = TimeField.find(part.group("unit")).filter(TimeField::isUnit).orElse(null);
        if (unit == null) {
          return false;
        }
        add(part.group("amount"), unit);
      }
    }
    if (bare != null) {
      add(bare, TimeField.SECOND);
    }
    return end == text.length();
  }

  /// Two numbers are hours and minutes, unless a fraction shows that the second counts seconds.
  private void addClock(Matcher clock) {
    String sign = clock.group("sign");
    String fraction = clock.group("fraction");
    boolean hours = clock.group("third") != null || fraction == null;
    add(sign + clock.group("first"), hours ? TimeField.HOUR : TimeField.MINUTE);
    add(sign + clock.group("second"), hours ? TimeField.MINUTE : TimeField.SECOND);
    if (clock.group("third") != null) {
      add(sign + clock.group("third"), TimeField.SECOND);
    }
    if (fraction != null) {
      add(sign + fraction, TimeField.SECOND);
    }
  }

  private void add(String amount, TimeField unit) {
    BigDecimal count = new BigDecimal(amount);
    months = months.add(count.multiply(BigDecimal.valueOf(unit.months())));
    seconds = seconds.add(count.multiply(BigDecimal.valueOf(unit.nanos(), 9)));
    hasMonths |= unit.months() > 0;
    hasSeconds |= unit.nanos() > 0;
  }
}

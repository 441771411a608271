package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// What `EXTRACT` reads and `date_trunc` cuts to, and the units of interval text.
public enum TimeField {
  MILLENNIUM(12_000, 0, "millennia"),
  CENTURY(1200, 0, "centuries"),
  DECADE(120, 0),
  YEAR(12, 0, "y", "yr"),
  QUARTER(3, 0),
  MONTH(1, 0, "mon"),
  WEEK(0, 604_800_000_000_000L, "w"),
  DAY(0, 86_400_000_000_000L, "d"),
  HOUR(0, 3_600_000_000_000L, "h", "hr"),
  MINUTE(0, 60_000_000_000L, "m", "min"),
  SECOND(0, 1_000_000_000, "s", "sec"),
  MILLISECOND(0, 1_000_000, "ms", "msec"),
  MICROSECOND(0, 1000, "us", "usec"),
  NANOSECOND(0, 1, "ns"),
  /// From Sunday, 0.
  DOW(0, 0, "dayofweek"),
  /// From Monday, 1.
  ISODOW(0, 0),
  DOY(0, 0, "dayofyear"),
  ISOYEAR(0, 0),
  EPOCH(0, 0);

  private final int months;
  private final long nanos;
  private final String aliases;

  TimeField(int months, long nanos, String... aliases) {
    this.months = months;
    this.nanos = nanos;
    this.aliases = " " + String.join(" ", aliases) + " ";
  }

  /// The field with this name, plural or abbreviation, in any case.
  public static Optional<TimeField> find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String singular =
        lower.length() > 2 && lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower;
    return Stream.of(values())
        .filter(field -> field.isNamed(lower) || field.isNamed(singular))
        .findFirst();
  }

  /// The field that the first argument of a coerced `EXTRACT` or `DATE_TRUNC` names.
  public static TimeField of(Expr.Call call) {
    return find(String.valueOf(((Expr.Literal) call.args().getFirst()).value())).orElseThrow();
  }

  /// The one spelling that coerced calls have: singular, in lower case.
  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The length of a calendar unit; else 0.
  public int months() {
    return months;
  }

  /// The length of a unit of fixed length; else 0.
  public long nanos() {
    return nanos;
  }

  /// DOUBLE for the fields that keep a fraction, else BIGINT.
  public DataType type() {
    return this == SECOND || this == MILLISECOND || this == EPOCH
        ? DataType.DOUBLE
        : DataType.BIGINT;
  }

  public boolean isUnit() {
    return months > 0 || nanos > 0;
  }

  public boolean appliesTo(Kind kind) {
    return switch (kind) {
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> true;
      case TIME -> this == EPOCH || (nanos > 0 && nanos < DAY.nanos);
      case INTERVAL, INTERVAL_MONTHS -> this == EPOCH || (isUnit() && this != WEEK);
      default -> false;
    };
  }

  private boolean isNamed(String lower) {
    return sqlName().equals(lower)
        || (!lower.isEmpty() && !lower.contains(" ") && aliases.contains(" " + lower + " "));
  }
}

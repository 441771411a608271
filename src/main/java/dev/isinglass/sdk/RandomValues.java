package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

/** Seeded values of every type, none of them NULL. */
final class RandomValues {
  enum Style {
    /** So few different ones that they often tie. */
    SMALL,
    /** Such as real data holds. */
    ORDINARY,
    /** Of any magnitude. */
    WIDE,
    /** The ends of the type, and the values where arithmetic changes its ways. */
    EDGE
  }

  private static final double[] EDGE_FLOATS = {
    0,
    1,
    0.1,
    1e-17,
    90,
    180,
    0x1p53,
    0x1p63,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };
  private static final long[] EDGE_INTEGERS = {
    0, 1, Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE, (1L << 53) + 1, Long.MAX_VALUE
  };
  private static final String[] LETTERS = {
    "a", "b", "A", "z", " ", "0", "9", "%", "'", "\0", "\u00e9", "\uffff", "\ud83d\ude00"
  };
  private static final LocalDate[] EDGE_DATES = {
    LocalDate.of(1, 1, 2),
    LocalDate.of(1969, 12, 31),
    LocalDate.of(1970, 1, 1),
    LocalDate.of(2000, 2, 29),
    LocalDate.of(2023, 12, 31),
    LocalDate.of(9999, 12, 30)
  };

  /** In Europe and on the east coast of America, where local time is then not increasing. */
  private static final Instant[] CLOCKS_GO_BACK = {
    Instant.parse("2023-10-29T01:00:00Z"), Instant.parse("2023-11-05T06:00:00Z")
  };

  private static final BigDecimal LARGEST_DECIMAL = new BigDecimal("9".repeat(28));

  private final Random random;

  RandomValues(Random random) {
    this.random = random;
  }

  Object next(SqlType type, Style style) {
    return switch (type) {
      case BOOLEAN -> random.nextBoolean();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> fit(type, integer(style));
      case REAL, DOUBLE -> fit(type, number(style));
      case DECIMAL -> decimal(number(style));
      case DATE -> date(style);
      case TIME -> time(style);
      case TIMESTAMP -> date(style).atTime(time(style));
      case TIMESTAMP_TZ ->
          style == Style.EDGE && random.nextBoolean()
              ? CLOCKS_GO_BACK[random.nextInt(CLOCKS_GO_BACK.length)]
              : date(style).atTime(time(style)).toInstant(ZoneOffset.UTC);
      case VARCHAR -> text(style);
      case VARBINARY -> text(style).getBytes(StandardCharsets.UTF_8);
    };
  }

  /** The value itself, or one a small step to either side. */
  Object near(SqlType type, Object value) {
    int step = random.nextInt(3) - 1;
    return switch (type) {
      case BOOLEAN -> value;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> fit(type, (Long) value + step);
      case REAL, DOUBLE -> {
        double x = (Double) value;
        double unit = type == SqlType.REAL ? Math.ulp((float) x) : Math.ulp(x);
        yield fit(type, x + step * (random.nextBoolean() ? unit : 10 * random.nextDouble()));
      }
      case DECIMAL -> fit(((BigDecimal) value).add(BigDecimal.valueOf(step, random.nextInt(10))));
      case DATE -> ((LocalDate) value).plusDays(step);
      case TIME -> ((LocalTime) value).plusNanos(step);
      case TIMESTAMP -> ((LocalDateTime) value).plusNanos(step);
      case TIMESTAMP_TZ -> ((Instant) value).plusNanos(step);
      case VARCHAR -> step == 0 ? value : value + LETTERS[random.nextInt(LETTERS.length)];
      case VARBINARY -> Arrays.copyOf((byte[]) value, Math.max(0, ((byte[]) value).length + step));
    };
  }

  /**
   * A value at a distance of any order, from a hundredth of this one's size to several times it.
   */
  Object around(SqlType type, Object value) {
    double scale = random.nextGaussian() * Math.pow(10, 2.5 * random.nextDouble() - 2);
    if (value instanceof Number number) {
      double x = number.doubleValue();
      // Steps of both kinds, for a domain around zero as for one of tiny or huge numbers.
      double moved = x + scale * (x != 0 && random.nextInt(3) > 0 ? Math.abs(x) : 10);
      return type == SqlType.DECIMAL
          ? decimal(moved)
          : type.isFloat() ? fit(type, moved) : fit(type, Math.round(moved));
    }
    long days = Math.round(100 * scale);
    return switch (type) {
      case DATE -> ((LocalDate) value).plusDays(days);
      case TIME -> ((LocalTime) value).plusMinutes(days);
      case TIMESTAMP -> ((LocalDateTime) value).plusHours(Math.round(2_400 * scale));
      case TIMESTAMP_TZ -> ((Instant) value).plusSeconds(Math.round(8_640_000 * scale));
      default -> near(type, value);
    };
  }

  /** An end of the range, or a number between its ends. */
  Object within(SqlType type, Interval range) {
    if (type.isNumeric() && random.nextInt(4) > 0) {
      double part = random.nextDouble();
      double between = range.lowDouble() * (1 - part) + range.highDouble() * part;
      if (type == SqlType.DECIMAL) {
        return decimal(between);
      }
      return type.isFloat() ? fit(type, between) : fit(type, (long) between);
    }
    Object end = random.nextBoolean() ? range.low() : range.high();
    return near(type, Objects.requireNonNullElseGet(end, () -> next(type, Style.WIDE)));
  }

  private double number(Style style) {
    double sign = random.nextBoolean() ? 1 : -1;
    return switch (style) {
      case SMALL -> sign * random.nextInt(7) / 2;
      case ORDINARY -> sign * random.nextDouble() * (random.nextBoolean() ? 90 : 200);
      case WIDE -> sign * Math.pow(10, random.nextGaussian() * (random.nextBoolean() ? 4 : 80));
      case EDGE -> sign * EDGE_FLOATS[random.nextInt(EDGE_FLOATS.length)];
    };
  }

  private long integer(Style style) {
    return switch (style) {
      case SMALL -> random.nextInt(9) - 4;
      case ORDINARY -> random.nextInt(401) - 200;
      case WIDE -> random.nextLong() >> random.nextInt(64);
      case EDGE -> EDGE_INTEGERS[random.nextInt(EDGE_INTEGERS.length)] ^ -random.nextInt(2);
    };
  }

  private LocalDate date(Style style) {
    return switch (style) {
      case SMALL, ORDINARY -> LocalDate.of(2024, 1, 1).plusDays(integer(style));
      case WIDE -> LocalDate.ofEpochDay(random.nextInt(80_000) - 25_000);
      case EDGE -> EDGE_DATES[random.nextInt(EDGE_DATES.length)];
    };
  }

  private LocalTime time(Style style) {
    return switch (style) {
      case SMALL -> LocalTime.of(6 * random.nextInt(4), 0);
      case ORDINARY -> LocalTime.ofSecondOfDay(random.nextInt(86_400));
      case WIDE -> LocalTime.MIDNIGHT.plusNanos(random.nextLong());
      case EDGE -> random.nextBoolean() ? LocalTime.MIN : LocalTime.MAX;
    };
  }

  private String text(Style style) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(style == Style.WIDE ? 12 : 4); left > 0; left--) {
      text.append(LETTERS[random.nextInt(style == Style.SMALL ? 3 : LETTERS.length)]);
    }
    return text.toString();
  }

  private static BigDecimal decimal(double value) {
    return Double.isFinite(value)
        ? fit(new BigDecimal(value, MathContext.DECIMAL32))
        : LARGEST_DECIMAL;
  }

  private static BigDecimal fit(BigDecimal value) {
    BigDecimal bounded = value.min(LARGEST_DECIMAL).max(LARGEST_DECIMAL.negate());
    return bounded.setScale(Math.max(0, Math.min(9, bounded.scale())), RoundingMode.HALF_UP);
  }

  private static Object fit(SqlType type, long value) {
    return Math.max(~type.largestInteger(), Math.min(type.largestInteger(), value));
  }

  private static Object fit(SqlType type, double value) {
    return type == SqlType.REAL ? (double) (float) value : value;
  }
}

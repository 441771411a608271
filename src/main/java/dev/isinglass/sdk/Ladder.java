package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * Values of a type, numbered in ascending order so that they can be bisected. There may be further
 * values between two rungs.
 *
 * @param one the rung of a small positive value
 */
record Ladder(
    long first, long last, long one, LongFunction<Object> values, ToLongFunction<Object> rungs) {
  /** Ten thousand years either side of 1970. */
  private static final long DAYS = 3_652_425;

  private static final long SECONDS = DAYS * 86_400;

  static Optional<Ladder> of(SqlType type) {
    return Optional.ofNullable(
        switch (type) {
          case TINYINT, SMALLINT, INTEGER, BIGINT ->
              new Ladder(
                  ~type.largestInteger(), type.largestInteger(), 1, rung -> rung, x -> (Long) x);
          case REAL, DOUBLE -> floats(Double.POSITIVE_INFINITY, Ladder::floatAt);
          case DECIMAL -> floats(1e38, rung -> BigDecimal.valueOf(floatAt(rung)));
          case DATE ->
              new Ladder(-DAYS, DAYS, 1, LocalDate::ofEpochDay, x -> ((LocalDate) x).toEpochDay());
          case TIME ->
              new Ladder(
                  0,
                  LocalTime.MAX.toNanoOfDay(),
                  0,
                  LocalTime::ofNanoOfDay,
                  x -> ((LocalTime) x).toNanoOfDay());
          case TIMESTAMP ->
              new Ladder(
                  -SECONDS,
                  SECONDS,
                  1,
                  rung -> LocalDateTime.ofEpochSecond(rung, 0, ZoneOffset.UTC),
                  x -> ((LocalDateTime) x).toEpochSecond(ZoneOffset.UTC));
          case TIMESTAMP_TZ ->
              new Ladder(
                  -SECONDS,
                  SECONDS,
                  1,
                  Instant::ofEpochSecond,
                  x -> ((Instant) x).getEpochSecond());
          case BOOLEAN, VARCHAR, VARBINARY -> null;
        });
  }

  Object valueAt(long rung) {
    return values.apply(Math.max(first, Math.min(last, rung)));
  }

  /** A rung next to the value. */
  long rungOf(Object value) {
    return Math.max(first, Math.min(last, rungs.applyAsLong(value)));
  }

  private static Ladder floats(double largest, LongFunction<Object> values) {
    return new Ladder(
        floatRung(-largest),
        floatRung(largest),
        floatRung(1),
        values,
        x -> floatRung(((Number) x).doubleValue()));
  }

  private static long floatRung(double value) {
    long magnitude = Double.doubleToRawLongBits(Math.abs(value));
    return value < 0 ? -magnitude : magnitude;
  }

  private static double floatAt(long rung) {
    double magnitude = Double.longBitsToDouble(Math.abs(rung));
    return rung < 0 ? -magnitude : magnitude;
  }
}

package dev.isinglass.column;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Converts between stored and boxed values, as [Kind] lists them. For constants, statistics,
/// nested values and tests; never for a hot path.
public final class Values {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;

  private Values() {}

  public static @Nullable Object get(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    DataType type = vector.type();
    Buffer values = vector.values();
    return switch (vector.layout()) {
      case BYTE -> values.getByte(row) != 0;
      case INT32 -> box(type, values.getInt(row));
      case INT64 -> box(type, values.getLong(row));
      case INT128 ->
          new BigDecimal(
              wide(values.getLong(2L * row + 1), values.getLong(2L * row)), type.scale());
      case FLOAT32 -> (double) values.getFloat(row);
      case FLOAT64 -> values.getDouble(row);
      case BYTES -> {
        byte[] bytes =
            vector.text().toArray(vector.start(row), vector.end(row) - vector.start(row));
        yield type.kind() == Kind.VARCHAR ? new String(bytes, StandardCharsets.UTF_8) : bytes;
      }
      case OBJECT -> vector.objects()[row];
    };
  }

  /// Appends a value, which must fit the type, to a plain vector.
  public static void append(Vector vector, @Nullable Object value) {
    if (value == null) {
      vector.appendNull();
      return;
    }
    Buffer values = vector.values();
    switch (vector.layout()) {
      case BYTE -> values.setByte(vector.extend(1), (Boolean) value ? 1 : 0);
      case INT32 -> values.setInt(vector.extend(1), Math.toIntExact(unbox(vector.type(), value)));
      case INT64 -> values.setLong(vector.extend(1), unbox(vector.type(), value));
      case INT128 -> {
        BigInteger unscaled = unscaled(vector.type(), value);
        long row = vector.extend(1);
        values.setLong(2 * row, unscaled.longValue());
        values.setLong(2 * row + 1, unscaled.shiftRight(64).longValueExact());
      }
      case FLOAT32 -> values.setFloat(vector.extend(1), ((Double) value).floatValue());
      case FLOAT64 -> values.setDouble(vector.extend(1), (Double) value);
      case BYTES ->
          vector.appendBytes(
              value instanceof String text
                  ? text.getBytes(StandardCharsets.UTF_8)
                  : (byte[]) value);
      case OBJECT -> {
        int row = vector.extend(1);
        vector.objects()[row] = value;
      }
    }
  }

  /// Boxes a value of a type that is stored as a 32- or 64-bit integer.
  public static Object box(DataType type, long stored) {
    long units = type.unitsPerSecond();
    long seconds = Math.floorDiv(stored, units);
    int nanos = (int) (Math.floorMod(stored, units) * (NANOS_PER_SECOND / units));
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> stored;
      case DECIMAL -> BigDecimal.valueOf(stored, type.scale());
      case DATE -> LocalDate.ofEpochDay(stored);
      case TIME -> LocalTime.MIDNIGHT.plusNanos(stored);
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
      case TIMESTAMP_TZ -> Instant.ofEpochSecond(seconds, nanos);
      case INTERVAL -> Duration.ofSeconds(seconds, nanos);
      case INTERVAL_MONTHS -> Period.ofMonths((int) stored);
      case NULL, BOOLEAN, REAL, DOUBLE, VARCHAR, VARBINARY, LIST, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " is not stored as an integer");
    };
  }

  /// The inverse of [#box]. Time finer than the type's unit is rounded down.
  ///
  /// @throws ArithmeticException if the value does not fit in 64 bits
  public static long unbox(DataType type, Object value) {
    return switch (value) {
      case Long integer -> integer;
      case BigDecimal _ -> unscaled(type, value).longValueExact();
      case LocalDate date -> date.toEpochDay();
      case LocalTime time -> time.toNanoOfDay();
      case LocalDateTime time -> unbox(type, time.toInstant(ZoneOffset.UTC));
      case Instant instant -> units(type, instant.getEpochSecond(), instant.getNano());
      case Duration duration -> units(type, duration.toSeconds(), duration.toNanosPart());
      case Period period -> period.toTotalMonths();
      default -> throw new IllegalArgumentException(value.getClass() + " is no boxed " + type);
    };
  }

  /// Roughly the Java heap that a boxed value takes, with the reference to it.
  public static long heapBytes(@Nullable Object value) {
    return switch (value) {
      case null -> 4;
      case String text -> 48L + text.length();
      case byte[] bytes -> 24L + bytes.length;
      case BigDecimal _, LocalDateTime _ -> 76;
      case List<?> items -> {
        long bytes = 48;
        for (int i = 0; i < items.size(); i++) {
          bytes += heapBytes(items.get(i));
        }
        yield bytes;
      }
      default -> 28;
    };
  }

  /// The signed integer with these two words.
  public static BigInteger wide(long high, long low) {
    return high == low >> 63
        ? BigInteger.valueOf(low)
        : new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  private static BigInteger unscaled(DataType type, Object value) {
    return ((BigDecimal) value).setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
  }

  private static long units(DataType type, long seconds, int nanos) {
    long units = type.unitsPerSecond();
    long fraction = nanos / (NANOS_PER_SECOND / units);
    // Near the lower end the whole seconds alone overflow, though the sum fits.
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, units), fraction - units)
        : Math.addExact(Math.multiplyExact(seconds, units), fraction);
  }
}

package dev.isinglass.column;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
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
import org.jspecify.annotations.Nullable;

/// Converts between stored and boxed values, as [Kind] lists them. For constants, statistics, rare
/// functions and tests; never for a hot path.
public final class Values {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;

  /// The largest string that is put on the Java heap, which is smaller than the budget.
  private static final long MOST_BOXED_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private Values() {}

  /// A boxed value that outlives the vector.
  public static @Nullable Object get(Vector vector, int row) {
    Object value = borrow(vector, row);
    return value instanceof Items items ? items.boxed() : value;
  }

  /// As [#get], but a nested value stays where it is, on loan as [Items].
  public static @Nullable Object borrow(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector.layout() == Layout.BYTES) {
      int start = vector.start(row);
      return read(vector.type(), vector.text(), start, vector.end(row) - start);
    }
    int width = vector.layout().width();
    return read(vector.type(), vector.values(), (long) row * width, width);
  }

  /// Appends a value, which must fit the type, to a plain vector.
  public static void append(Vector vector, @Nullable Object value) {
    if (value == null) {
      vector.appendNull();
    } else if (vector.type().kind().isNested()) {
      vector.nested().add(vector.type(), value);
    } else if (vector.layout() == Layout.BYTES) {
      vector.appendBytes(bytes(value));
    } else {
      long at = (long) vector.extend(1) * vector.layout().width();
      write(vector.type(), value, vector.values(), at);
    }
  }

  /// Call before copying this many bytes of one value to the Java heap.
  ///
  /// @throws IsinglassException `LIMIT`, if they would crowd it
  public static void checkBoxable(long bytes) {
    if (bytes > MOST_BOXED_BYTES) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "One value of %d MiB is more than the %d MiB that the Java heap takes; raise --memory"
              .formatted(bytes >> 20, MOST_BOXED_BYTES >> 20));
    }
  }

  static Object read(DataType type, Buffer from, long at, int length) {
    return switch (type.layout()) {
      case BYTE -> from.getByte(at) != 0;
      case INT32 -> box(type, from.getIntAt(at));
      case INT64 -> box(type, from.getLongAt(at));
      case INT128 -> new BigDecimal(wide(from.getLongAt(at + 8), from.getLongAt(at)), type.scale());
      case FLOAT32 -> (double) Float.intBitsToFloat(from.getIntAt(at));
      case FLOAT64 -> Double.longBitsToDouble(from.getLongAt(at));
      case BYTES -> {
        if (type.kind().isNested()) {
          yield new Items(type, from, (int) at, length);
        }
        checkBoxable(length);
        byte[] bytes = from.toArray(at, length);
        yield type.kind() == Kind.VARCHAR ? new String(bytes, StandardCharsets.UTF_8) : bytes;
      }
    };
  }

  /// Stores a value of a fixed width.
  static void write(DataType type, Object value, Buffer to, long at) {
    switch (type.layout()) {
      case BYTE -> to.setByte(at, (Boolean) value ? 1 : 0);
      case INT32 -> to.setIntAt(at, Math.toIntExact(unbox(type, value)));
      case INT64 -> to.setLongAt(at, unbox(type, value));
      case INT128 -> {
        BigInteger unscaled = unscaled(type, value);
        to.setLongAt(at, unscaled.longValue());
        to.setLongAt(at + 8, unscaled.shiftRight(64).longValueExact());
      }
      case FLOAT32 -> to.setIntAt(at, Float.floatToRawIntBits(((Double) value).floatValue()));
      case FLOAT64 -> to.setLongAt(at, Double.doubleToRawLongBits((Double) value));
      case BYTES -> throw new IllegalArgumentException(type + " has no fixed width");
    }
  }

  static byte[] bytes(Object value) {
    return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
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

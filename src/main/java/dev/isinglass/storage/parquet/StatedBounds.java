package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.format.StoredValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Turns a writer's [StatedSummary] into an interval.
final class StatedBounds {

  private StatedBounds() {}

  /// Empty if the summary cannot be true of `rows` rows of the column.
  static Optional<Interval> interval(Leaf leaf, long rows, StatedSummary summary) {
    DataType type = leaf.type();
    boolean required = leaf.definition() == 0;
    long nulls = required ? 0 : summary.nulls();
    long nans = type.kind().isFloat() ? summary.nans() : 0;
    long others = rows - Math.max(nulls, 0);
    if ((required && summary.nulls() > 0) || others < 0 || nans > others) {
      return Optional.empty();
    }
    Object low;
    Object high;
    try {
      low = summary.min() == null ? null : value(leaf, summary.min(), true);
      high = summary.max() == null ? null : value(leaf, summary.max(), false);
    } catch (ArithmeticException | IllegalArgumentException _) {
      return Optional.empty();
    }
    if (isBeyond(type, low) || isBeyond(type, high)) {
      return Optional.empty();
    }
    if (isNaN(low) || isNaN(high)) {
      // Whatever was compared with that NaN is in doubt, so the other bound is too.
      if (nans == 0) {
        return Optional.empty();
      }
      low = null;
      high = null;
    }
    Optional<Interval> values;
    if (others > Math.max(nans, 0)) {
      values = StoredIntervals.between(type, low, high);
    } else {
      values =
          low == null && high == null ? Optional.of(StoredIntervals.empty(type)) : Optional.empty();
    }
    return values.map(found -> found.withNull(nulls != 0).withNaN(nans != 0 && others > 0));
  }

  /// Such a value fails the query that reads it, so its bound must not answer for it.
  private static boolean isBeyond(DataType type, @Nullable Object bound) {
    return switch (bound) {
      case BigDecimal number -> number.precision() > type.precision();
      case Long number when type.kind() == Kind.TINYINT -> number != number.byteValue();
      case Long number when type.kind() == Kind.SMALLINT -> number != number.shortValue();
      case null, default -> false;
    };
  }

  private static boolean isNaN(@Nullable Object value) {
    return value instanceof Double number && number.isNaN();
  }

  /// The boxed bound, or null if it says nothing.
  private static @Nullable Object value(Leaf leaf, byte[] bytes, boolean lower) {
    DataType type = leaf.type();
    if (leaf.conversion() == Leaf.Conversion.BYTES) {
      return type.kind() == Kind.VARCHAR ? text(bytes, lower) : bytes;
    }
    int width = leaf.conversion() == Leaf.Conversion.BOOLEAN ? 1 : leaf.width();
    if (width > 0 && bytes.length != width) {
      throw new IllegalArgumentException("A bound of " + bytes.length + " bytes");
    }
    return switch (leaf.conversion()) {
      case BOOLEAN -> bytes[0] != 0;
      case COPY, UNSIGNED_SMALL, SCALED_INT32, SCALED_INT64 -> number(leaf, littleEndian(bytes));
      case UNSIGNED_INT32 -> littleEndian(bytes) & 0xFFFF_FFFFL;
      case UNSIGNED_INT64 -> new BigDecimal(Values.wide(0, littleEndian(bytes)));
      case FLOAT16 -> (double) Float.float16ToFloat((short) littleEndian(bytes));
      case DECIMAL_BYTES -> new BigDecimal(new BigInteger(bytes), type.scale());
      case UUID -> {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        yield new UUID(halves.getLong(0), halves.getLong(8)).toString();
      }
      case NONE, BYTES, INT96, INTERVAL -> null;
    };
  }

  private static Object number(Leaf leaf, long stored) {
    long scaled = Math.multiplyExact(stored, leaf.reading().factor());
    if (leaf.reading().calendar() != null && !HybridCalendar.isSafeBound(leaf.type(), scaled)) {
      throw new IllegalArgumentException("A bound in another calendar");
    }
    return switch (leaf.type().kind()) {
      case REAL -> (double) Float.intBitsToFloat((int) stored);
      case DOUBLE -> Double.longBitsToDouble(stored);
      case INTEGER, BIGINT -> stored;
      case TIME -> LocalTime.ofNanoOfDay(StoredValues.timeOfDay(scaled));
      default -> Values.box(leaf.type(), scaled);
    };
  }

  /// Sign-extended.
  private static long littleEndian(byte[] bytes) {
    long value = bytes[bytes.length - 1];
    for (int i = bytes.length - 2; i >= 0; i--) {
      value = value << 8 | (bytes[i] & 0xFF);
    }
    return value;
  }

  /// A truncated bound may end inside a character. What precedes that is still a lower bound.
  private static @Nullable String text(byte[] bytes, boolean lower) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.indexOf('\uFFFD') < 0) {
      return text;
    }
    CharBuffer valid = CharBuffer.allocate(bytes.length);
    CoderResult result =
        StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), valid, true);
    return lower || !result.isError() ? valid.flip().toString() : null;
  }
}

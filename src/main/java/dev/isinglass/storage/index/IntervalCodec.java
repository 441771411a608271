package dev.isinglass.storage.index;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/// Stores intervals. What is read back encloses what was written, and is the same but for long
/// text and bytes.
final class IntervalCodec {
  private static final SqlType[] TYPES = SqlType.values();
  private static final int VALUES = 1;
  private static final int NULL = 2;
  private static final int NAN = 4;
  private static final int POINT = 8;
  private static final int LONGEST_END = 1024;

  private IntervalCodec() {}

  static void write(Interval interval, PageOutput out) {
    Object low = interval.hasValues() ? interval.low() : null;
    Object high = interval.hasValues() ? interval.high() : null;
    boolean point = interval.isPoint() && fits(low);
    out.constant(interval.type());
    out.number(
        (interval.hasValues() ? VALUES : 0)
            | (interval.mayBeNull() ? NULL : 0)
            | (interval.mayBeNaN() ? NAN : 0)
            | (point ? POINT : 0));
    if (interval.hasValues()) {
      writeEnd(low, out);
      if (!point) {
        writeEnd(high, out);
      }
    }
  }

  static Interval read(PageInput in) {
    SqlType type = TYPES[in.count()];
    int flags = in.count();
    Interval values = Interval.empty(type);
    if ((flags & VALUES) != 0) {
      Object low = readEnd(type, in);
      values = Interval.of(type, low, (flags & POINT) != 0 ? low : readEnd(type, in));
    }
    return values.withNull((flags & NULL) != 0).withNaN((flags & NAN) != 0);
  }

  /// An end that is very long, or that UTF-8 cannot hold, is left open.
  private static boolean fits(@Nullable Object end) {
    return switch (end) {
      case null -> false;
      case String text ->
          text.length() <= LONGEST_END
              && text.equals(
                  new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
      case byte[] bytes -> bytes.length <= LONGEST_END;
      default -> true;
    };
  }

  private static void writeEnd(@Nullable Object end, PageOutput out) {
    boolean closed = fits(end);
    out.flag(closed);
    if (end == null || !closed) {
      return;
    }
    switch (end) {
      case Boolean truth -> out.flag(truth);
      case Long integer -> out.word(integer);
      case Double real -> out.word(Double.doubleToRawLongBits(real));
      case BigDecimal decimal ->
          out.bytes(decimal.unscaledValue().toByteArray()).number(decimal.scale());
      case LocalDate date -> out.number(date.toEpochDay());
      case LocalTime time -> out.number(time.toNanoOfDay());
      case LocalDateTime time -> writeInstant(time.toInstant(ZoneOffset.UTC), out);
      case Instant time -> writeInstant(time, out);
      case String text -> out.text(text);
      default -> out.bytes((byte[]) end);
    }
  }

  private static void writeInstant(Instant time, PageOutput out) {
    out.number(time.getEpochSecond()).number(time.getNano());
  }

  private static @Nullable Object readEnd(SqlType type, PageInput in) {
    if (!in.flag()) {
      return null;
    }
    return switch (type) {
      case BOOLEAN -> in.flag();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> in.word();
      case REAL, DOUBLE -> Double.longBitsToDouble(in.word());
      case DECIMAL -> new BigDecimal(new BigInteger(in.bytes()), in.count());
      case DATE -> LocalDate.ofEpochDay(in.number());
      case TIME -> LocalTime.ofNanoOfDay(in.number());
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.number(), in.count(), ZoneOffset.UTC);
      case TIMESTAMP_TZ -> Instant.ofEpochSecond(in.number(), in.number());
      case VARCHAR -> in.text();
      case VARBINARY -> in.bytes();
    };
  }
}

package dev.isinglass.storage.format;

import java.time.LocalTime;

/// The limits of SQL types that are narrower than the integers in which files store them.
public final class StoredValues {
  private static final long LAST = LocalTime.MAX.toNanoOfDay();

  private StoredValues() {}

  /// The TIME for some nanoseconds after midnight. DuckDB and PostgreSQL allow 24:00:00, which a
  /// TIME here, in Arrow's results or in a plugin cannot be. It becomes the day's last nanosecond,
  /// and so stays after every time that they can write.
  ///
  /// @throws ArithmeticException if it is outside the day
  public static long timeOfDay(long nanos) {
    if (nanos < 0 || nanos > LAST + 1) {
      throw new ArithmeticException("A time outside the day");
    }
    return Math.min(nanos, LAST);
  }

  /// Whether the magnitude of a 128-bit integer is below a limit. Each is given as two words.
  public static boolean isBelow(long high, long low, long limitHigh, long limitLow) {
    long sizeLow = high < 0 ? -low : low;
    long sizeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
    return sizeHigh == limitHigh
        ? Long.compareUnsigned(sizeLow, limitLow) < 0
        : Long.compareUnsigned(sizeHigh, limitHigh) < 0;
  }
}

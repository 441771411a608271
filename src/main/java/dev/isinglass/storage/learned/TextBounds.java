package dev.isinglass.storage.learned;

import dev.isinglass.column.Kind;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The least and greatest of some byte strings, cut short so that long values cost nothing.
public final class TextBounds {
  private static final int KEPT = 64;

  /// Only so many bytes of a value matter: one more than are kept shows that it goes on.
  public static final int COMPARED = KEPT + 1;

  private final byte[] low = new byte[COMPARED];
  private final byte[] high = new byte[COMPARED];
  private int lowLength;
  private int highLength;
  private long values;

  public void add(byte[] bytes, int from, int to) {
    int length = Math.min(to - from, COMPARED);
    boolean first = values++ == 0;
    if (first || compare(bytes, from, length, high, highLength) > 0) {
      System.arraycopy(bytes, from, high, 0, length);
      highLength = length;
    }
    if (first || compare(bytes, from, length, low, lowLength) < 0) {
      System.arraycopy(bytes, from, low, 0, length);
      lowLength = length;
    }
  }

  /// Sums up what was added, as VARCHAR or VARBINARY, and starts afresh.
  public Summary take(Kind kind, long nulls) {
    long count = values;
    values = 0;
    return count == 0
        ? new Summary(0, nulls, 0, null, null)
        : new Summary(count, nulls, 0, lowerBound(kind), upperBound(kind));
  }

  private static int compare(byte[] bytes, int from, int length, byte[] bound, int boundLength) {
    int shared = Math.min(length, boundLength);
    for (int i = 0; i < shared; i++) {
      if (bytes[from + i] != bound[i]) {
        return Byte.compareUnsigned(bytes[from + i], bound[i]);
      }
    }
    return length - boundLength;
  }

  private Object lowerBound(Kind kind) {
    int length = Math.min(lowLength, KEPT);
    while (length > 0 && length < lowLength && (low[length] & 0xC0) == 0x80) {
      length--;
    }
    return box(kind, Arrays.copyOf(low, length));
  }

  private @Nullable Object upperBound(Kind kind) {
    if (highLength <= KEPT) {
      return box(kind, Arrays.copyOf(high, highLength));
    }
    // Raising an ASCII byte keeps text valid, and passes everything that has the same prefix.
    for (int last = KEPT - 1; last >= 0; last--) {
      if (high[last] >= 0 && high[last] < Byte.MAX_VALUE) {
        byte[] raised = Arrays.copyOf(high, last + 1);
        raised[last]++;
        return box(kind, raised);
      }
    }
    return null;
  }

  private static Object box(Kind kind, byte[] bytes) {
    return kind == Kind.VARCHAR ? new String(bytes, StandardCharsets.UTF_8) : bytes;
  }
}

package dev.isinglass.expr.function;

import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Keeps the boxed values of row-by-row functions within half of the Java heap. A worker has one
/// row boxed at a time; if that row is large, it first waits for a share of the heap.
public final class HeapUse {
  static final int MOST_CHARACTERS = 1 << 24;
  private static final int MOST_ELEMENTS = 1 << 20;

  /// A string, the builder that it came from, and its UTF-8.
  private static final int HEAP_PER_CHARACTER = 6;

  /// The worst case is a list of one-letter strings.
  private static final int HEAP_PER_NESTED_BYTE = 12;

  private static final int HEAP_PER_ELEMENT = 64;
  private static final int PATIENCE_SECONDS = 30;

  private static final int ALL_MEBIBYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() >> 21, 1, Integer.MAX_VALUE);
  private static final Semaphore FREE_MEBIBYTES = new Semaphore(ALL_MEBIBYTES, true);
  private static final ThreadLocal<Integer> HELD_MEBIBYTES = ThreadLocal.withInitial(() -> 0);

  private HeapUse() {}

  /// Call before building a text of this length.
  public static void checkCharacters(double count) {
    checkLength(count);
    take((long) (count * HEAP_PER_CHARACTER));
  }

  /// The same limit, for a text that is built off the heap.
  static void checkLength(double count) {
    if (count > MOST_CHARACTERS) {
      throw cannotBuild("text of more than " + MOST_CHARACTERS + " characters");
    }
  }

  /// Call before building a list of this length.
  public static void checkElements(long count) {
    if (count > MOST_ELEMENTS) {
      throw cannotBuild("a list of more than " + MOST_ELEMENTS + " elements");
    }
    take(count * HEAP_PER_ELEMENT);
  }

  /// Call before boxing so many bytes of text.
  public static void checkBytes(long count) {
    take(count * HEAP_PER_CHARACTER);
  }

  /// Call before boxing a row.
  public static void checkArguments(Vector[] args, int row) {
    long bytes = 0;
    for (Vector arg : args) {
      if (arg.layout() == Layout.BYTES && !arg.isNull(row)) {
        long weight = arg.type().kind().isNested() ? HEAP_PER_NESTED_BYTE : HEAP_PER_CHARACTER;
        bytes += weight * (arg.end(row) - arg.start(row));
      }
    }
    take(bytes);
  }

  /// Call when this thread has no boxed row left.
  public static void release() {
    int held = HELD_MEBIBYTES.get();
    if (held > 0) {
      FREE_MEBIBYTES.release(held);
      HELD_MEBIBYTES.set(0);
    }
  }

  private static void take(long bytes) {
    long needed = bytes >> 20;
    if (needed <= 0 || needed <= HELD_MEBIBYTES.get()) {
      return;
    }
    if (needed > ALL_MEBIBYTES) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "A function needs more than the %d MiB of Java heap that one row may take; raise --memory or use smaller values"
              .formatted(ALL_MEBIBYTES));
    }
    // Whoever waits holds nothing, so that no two wait for each other. A growing value would
    // otherwise come back for every mebibyte.
    release();
    int share = (int) Math.min(ALL_MEBIBYTES, needed * 5 / 4);
    try {
      if (!FREE_MEBIBYTES.tryAcquire(share, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new IsinglassException(
            ErrorCode.LIMIT, "Other queries' large values leave no Java heap for this one's");
      }
    } catch (InterruptedException interrupt) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt);
    }
    HELD_MEBIBYTES.set(share);
  }

  private static IsinglassException cannotBuild(String what) {
    return new IsinglassException(ErrorCode.LIMIT, "A function cannot build " + what);
  }
}

package dev.isinglass.expr.function;

import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps boxed results within bounds. One value has a fixed limit, because it is built before it
/// can be counted; the lists of a batch, which stay on the heap, count against the query's memory.
public final class HeapUse {
  private static final int MOST_CHARACTERS = 1 << 24;
  private static final int MOST_ELEMENTS = 1 << 20;
  private static final int BYTES_PER_OBJECT = 48;
  private static final long STEP = 1 << 16;

  private final Memory memory;
  private long reserved;
  private long used;

  public HeapUse(Memory memory) {
    this.memory = memory;
  }

  /// Whether the call's result may be a nested value that is not just a part of an argument.
  public static boolean grows(Expr.Call call) {
    return call.type().kind().isNested()
        && call.function() != Builtin.FIELD
        && call.function() != Builtin.ITEM;
  }

  public static void checkCharacters(double count) {
    check(count, MOST_CHARACTERS, "text of more than " + MOST_CHARACTERS + " characters");
  }

  public static void checkElements(long count) {
    check((double) count, MOST_ELEMENTS, "a list of more than " + MOST_ELEMENTS + " elements");
  }

  /// Counts a row's value; row 0 begins a batch, which replaces the one before.
  public void add(int row, @Nullable Object value) {
    used = (row == 0 ? 0 : used) + bytes(value);
    if (used > reserved) {
      memory.reserve(used + STEP - reserved);
      reserved = used + STEP;
    }
  }

  private static long bytes(@Nullable Object value) {
    return BYTES_PER_OBJECT
        + switch (value) {
          case String text -> text.length();
          case byte[] binary -> binary.length;
          case List<?> items -> items.stream().mapToLong(HeapUse::bytes).sum();
          case null, default -> 0;
        };
  }

  private static void check(double count, int most, String what) {
    if (count > most) {
      throw new IsinglassException(ErrorCode.LIMIT, "A function cannot build " + what);
    }
  }
}

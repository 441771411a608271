package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.VectorKernel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// `IN` with literal items: a hash table for values of up to 64 bits, else a binary search.
final class InList {
  private InList() {}

  /// A function of the value alone.
  static Implementation of(Expr.Call call, Memory memory) {
    DataType type = call.args().getFirst().type();
    List<@Nullable Object> given =
        call.args().stream()
            .skip(1)
            .<@Nullable Object>map(item -> ((Expr.Literal) item).value())
            .toList();
    Vector items = new Vector(type, memory);
    given.stream()
        .filter(item -> item != null && !item.equals(Double.NaN))
        .sorted(Order::compareBoxed)
        .forEach(item -> Values.append(items, item));
    VectorKernel search =
        switch (type.layout()) {
          case INT32, INT64, FLOAT32, FLOAT64 -> new KeySet(items);
          case BYTE, INT128, BYTES ->
              (args, out, size) -> search(args[0], items, out.values(), size);
        };
    boolean hasNull = given.stream().anyMatch(Objects::isNull);
    return Implementation.fast(
        hasNull ? (args, out, size) -> search.apply(args, out, size) && falseToNull(out) : search);
  }

  private static boolean falseToNull(Vector truths) {
    for (int row = 0; row < truths.size(); row++) {
      if (truths.values().getByte(row) == 0) {
        truths.setNull(row);
      }
    }
    return true;
  }

  private static boolean search(Vector values, Vector items, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      int low = 0;
      int high = items.size();
      int order = 1;
      while (low < high && order != 0) {
        int middle = (low + high) >>> 1;
        order = Order.compare(values, row, items, middle);
        if (order < 0) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      out.setByte(row, order == 0 ? 1 : 0);
    }
    return true;
  }

  /// Each key has one of two slots (cuckoo hashing), so a lookup is two loads and no branch. Free
  /// slots repeat a key that is in the set.
  private static final class KeySet implements VectorKernel {
    private static final int MOST_EVICTIONS = 64;

    private final boolean empty;
    private long[] slots = new long[0];
    private long first;
    private long second;
    private int shift;

    KeySet(Vector items) {
      long[] keys = IntStream.range(0, items.size()).mapToLong(row -> key(items, row)).toArray();
      empty = keys.length == 0;
      SplittableRandom multipliers = new SplittableRandom(keys.length);
      boolean placed = empty;
      while (!placed) {
        first = multipliers.nextLong() | 1;
        second = multipliers.nextLong() | 1;
        slots = new long[Integer.highestOneBit(keys.length) * 8];
        shift = Long.numberOfLeadingZeros(slots.length - 1L);
        Arrays.fill(slots, keys[0]);
        placed = LongStream.of(keys).allMatch(key -> place(key, keys[0]));
      }
    }

    @Override
    public boolean apply(Vector[] args, Vector out, int size) {
      Buffer truths = out.values();
      if (empty) {
        truths.fill(0, size, 0);
        return true;
      }
      Vector values = args[0];
      for (int row = 0; row < size; row++) {
        truths.setByte(row, holds(key(values, row)));
      }
      return true;
    }

    private int holds(long key) {
      long a = slots[slot(key, first)] ^ key;
      long b = slots[slot(key, second)] ^ key;
      return (int) (~((a | -a) & (b | -b)) >>> 63);
    }

    private int slot(long key, long multiplier) {
      long mixed = key * multiplier;
      return (int) (((mixed ^ mixed >>> 32) * multiplier) >>> shift);
    }

    /// The filler's own slots are never given away, so that it is found like any key.
    private boolean place(long key, long filler) {
      long homeless = key;
      int slot = slot(key, first);
      if (holds(key) == 1) {
        return true;
      }
      for (int evictions = 0; evictions < MOST_EVICTIONS; evictions++) {
        if (slot != slot(filler, first)) {
          long evicted = slots[slot];
          slots[slot] = homeless;
          if (evicted == filler) {
            return true;
          }
          homeless = evicted;
        }
        slot = slot == slot(homeless, first) ? slot(homeless, second) : slot(homeless, first);
      }
      return false;
    }

    private static long key(Vector values, int row) {
      Buffer buffer = values.values();
      Layout layout = values.layout();
      if (layout == Layout.INT32 || layout == Layout.INT64) {
        return layout == Layout.INT32 ? buffer.getInt(row) : buffer.getLong(row);
      }
      return Double.doubleToRawLongBits(
          (layout == Layout.FLOAT32 ? buffer.getFloat(row) : buffer.getDouble(row)) + 0.0);
    }
  }
}

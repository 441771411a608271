package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.util.function.LongBinaryOperator;

/// The AND, OR or XOR of integers.
final class BitFold extends WordStates {
  private static final int SEEN = 0;
  private static final int BITS = 1;
  private static final int WIDTH = 2;

  private final LongBinaryOperator operator;

  BitFold(LongBinaryOperator operator, Memory memory) {
    super(WIDTH, memory);
    this.operator = operator;
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Buffer values = args[0].values();
    boolean wide = args[0].layout() == Layout.INT64;
    for (int i = 0; i < count; i++) {
      fold((long) groups[i] * WIDTH, wide ? values.getLong(i) : values.getInt(i));
    }
  }

  @Override
  void merge(long at, long[] other) {
    if (other[SEEN] != 0) {
      fold(at, other[BITS]);
    }
  }

  private void fold(long at, long bits) {
    boolean seen = state.getLong(at + SEEN) != 0;
    state.setLong(at + BITS, seen ? operator.applyAsLong(state.getLong(at + BITS), bits) : bits);
    state.setLong(at + SEEN, 1);
  }

  @Override
  void finish(long at, Vector out) {
    if (state.getLong(at + SEEN) == 0) {
      out.appendNull();
    } else if (out.layout() == Layout.INT64) {
      out.values().setLong(out.extend(1), state.getLong(at + BITS));
    } else {
      out.values().setInt(out.extend(1), (int) state.getLong(at + BITS));
    }
  }
}

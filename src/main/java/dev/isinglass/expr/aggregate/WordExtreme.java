package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;

/// MIN and MAX of values that fit in a word. The state is the best [Order#words] so far,
/// complemented for MIN so that a greater word always wins and zero is a fair start.
public final class WordExtreme extends WordStates {
  private static final int SEEN = 0;
  private static final int BEST = 1;
  private static final int WIDTH = 2;

  private final long flip;
  private final long[] words = new long[Batch.CAPACITY];

  public WordExtreme(boolean greatest, Memory memory) {
    super(WIDTH, memory);
    flip = greatest ? 0 : -1;
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Order.words(args[0], 0, 0, count, words);
    for (int i = 0; i < count; i++) {
      offer((long) groups[i] * WIDTH, words[i] ^ flip);
    }
  }

  @Override
  public void addToFirst(Vector[] args, int[] groups, int count) {
    Order.words(args[0], 0, 0, count, words);
    long best = Long.MIN_VALUE;
    long toSigned = flip ^ Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      best = Math.max(best, words[i] ^ toSigned);
    }
    if (count > 0) {
      offer(0, best ^ Long.MIN_VALUE);
    }
  }

  private void offer(long at, long word) {
    state.setLong(at + SEEN, 1);
    state.setLong(
        at + BEST,
        Math.max(state.getLong(at + BEST) ^ Long.MIN_VALUE, word ^ Long.MIN_VALUE)
            ^ Long.MIN_VALUE);
  }

  @Override
  void merge(long at, long[] other) {
    if (other[SEEN] != 0) {
      offer(at, other[BEST]);
    }
  }

  @Override
  void finish(long at, Vector out) {
    if (state.getLong(at + SEEN) == 0) {
      out.appendNull();
    } else {
      Order.appendWord(out, state.getLong(at + BEST) ^ flip);
    }
  }
}

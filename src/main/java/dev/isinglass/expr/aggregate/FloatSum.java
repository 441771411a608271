package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;

/// SUM and AVG of floats. What each addition rounds away is kept beside the sum: a plain loop
/// drifts past 1e-9 within a hundred million rows.
final class FloatSum extends WordStates {
  private static final int COUNT = 0;
  private static final int SUM = 1;
  private static final int ROUNDED_AWAY = 2;
  private static final int WIDTH = 3;

  private final boolean average;

  FloatSum(boolean average, Memory memory) {
    super(WIDTH, memory);
    this.average = average;
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Buffer values = args[0].values();
    boolean narrow = args[0].layout() == Layout.FLOAT32;
    for (int i = 0; i < count; i++) {
      long at = (long) groups[i] * WIDTH;
      increase(at + COUNT, 1);
      add(at, get(values, narrow, i));
    }
  }

  @Override
  public void addToFirst(Vector[] args, int[] groups, int count) {
    // One batch is too short to drift, and two sums keep the adder busy.
    Buffer values = args[0].values();
    boolean narrow = args[0].layout() == Layout.FLOAT32;
    double even = count % 2 == 1 ? get(values, narrow, count - 1L) : 0;
    double odd = 0;
    for (int pair = 0; pair < count / 2; pair++) {
      even += get(values, narrow, 2L * pair);
      odd += get(values, narrow, 2L * pair + 1);
    }
    increase(COUNT, count);
    add(0, even + odd);
  }

  @Override
  public void addByGroup(Vector[] args, int[] groups, int count, RowsByGroup arranged) {
    Buffer values = args[0].values();
    boolean narrow = args[0].layout() == Layout.FLOAT32;
    int[] rows = arranged.rows();
    for (int group = 0; group < arranged.groups(); group++) {
      long at = (long) group * WIDTH;
      double sum = state.getDouble(at + SUM);
      double lost = state.getDouble(at + ROUNDED_AWAY);
      int end = arranged.start(group + 1);
      for (int i = arranged.start(group); i < end; i++) {
        double value = get(values, narrow, rows[i]);
        lost += roundedAway(sum, value);
        sum += value;
      }
      increase(at + COUNT, end - arranged.start(group));
      state.setDouble(at + SUM, sum);
      state.setDouble(at + ROUNDED_AWAY, lost);
    }
  }

  private static double get(Buffer values, boolean narrow, long row) {
    return narrow ? values.getFloat(row) : values.getDouble(row);
  }

  private static double roundedAway(double before, double value) {
    double after = before + value;
    double taken = after - before;
    return (before - (after - taken)) + (value - taken);
  }

  private void add(long at, double value) {
    double before = state.getDouble(at + SUM);
    state.setDouble(at + SUM, before + value);
    state.setDouble(
        at + ROUNDED_AWAY, state.getDouble(at + ROUNDED_AWAY) + roundedAway(before, value));
  }

  @Override
  void merge(long at, long[] other) {
    increase(at + COUNT, other[COUNT]);
    add(at, Double.longBitsToDouble(other[SUM]));
    state.setDouble(
        at + ROUNDED_AWAY,
        state.getDouble(at + ROUNDED_AWAY) + Double.longBitsToDouble(other[ROUNDED_AWAY]));
  }

  @Override
  void finish(long at, Vector out) {
    long count = state.getLong(at + COUNT);
    if (count == 0) {
      out.appendNull();
      return;
    }
    double lost = state.getDouble(at + ROUNDED_AWAY);
    double sum = state.getDouble(at + SUM) + (Double.isFinite(lost) ? lost : 0);
    out.values().setDouble(out.extend(1), average ? sum / count : sum);
  }
}

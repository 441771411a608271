package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.math.BigInteger;

/// SUM and AVG of integers and decimals. The total has 192 bits, so only the final value can
/// overflow and the order of the rows never matters.
///
/// Rows are added to one word, which holds twice their sum plus one, so that zero says "no rows"
/// and a SUM takes 8 bytes of cache for each group. What does not fit there goes to the rare words.
final class ExactSum extends WordStates {
  private static final int PARTIAL = 0;

  /// Only an AVG has this word.
  private static final int COUNT = 1;

  private static final int REST_LOW = 0;
  private static final int REST_MIDDLE = 1;
  private static final int REST_HIGH = 2;

  private final boolean average;
  private final int scale;

  ExactSum(DataType argument, boolean average, Memory memory) {
    super(average ? 2 : 1, 3, memory);
    this.average = average;
    this.scale = argument.scale();
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Buffer values = args[0].values();
    switch (args[0].layout()) {
      case INT32 -> addInts(values, groups, count);
      case INT64 -> addLongs(values, groups, count);
      default -> addWide(values, groups, count);
    }
    for (int i = 0; i < count && average; i++) {
      increase(2L * groups[i] + COUNT, 1);
    }
  }

  @Override
  public void addToFirst(Vector[] args, int[] groups, int count) {
    Buffer values = args[0].values();
    long lowHalves = 0;
    long highHalves = 0;
    if (args[0].layout() == Layout.INT32) {
      for (int i = 0; i < count; i++) {
        lowHalves += values.getInt(i);
      }
    } else if (args[0].layout() == Layout.INT64) {
      for (int i = 0; i < count; i++) {
        lowHalves += values.getLong(i) & 0xFFFF_FFFFL;
        highHalves += values.getLong(i) >> 32;
      }
    } else {
      add(args, groups, count);
      return;
    }
    if (average) {
      increase(COUNT, count);
    }
    addLong(0, lowHalves);
    addWide(0, highHalves >> 32, highHalves << 32);
  }

  @Override
  public void addByGroup(Vector[] args, int[] groups, int count, RowsByGroup arranged) {
    for (int group = 0; group < arranged.groups(); group++) {
      int from = arranged.start(group);
      int to = arranged.start(group + 1);
      if (from < to) {
        addRows(args[0], arranged.rows(), from, to, group);
        if (average) {
          increase(2L * group + COUNT, to - from);
        }
      }
    }
  }

  /// Sums halves of words, which a batch cannot overflow.
  private void addRows(Vector column, int[] rows, int from, int to, int group) {
    Buffer values = column.values();
    long lowHalves = 0;
    long highHalves = 0;
    if (column.layout() == Layout.INT32) {
      for (int i = from; i < to; i++) {
        lowHalves += values.getInt(rows[i]);
      }
    } else if (column.layout() == Layout.INT64) {
      for (int i = from; i < to; i++) {
        long value = values.getLong(rows[i]);
        lowHalves += value & 0xFFFF_FFFFL;
        highHalves += value >> 32;
      }
    } else {
      for (int i = from; i < to; i++) {
        long low = values.getLong(2L * rows[i]);
        long high = values.getLong(2L * rows[i] + 1);
        if (high == low >> 63) {
          lowHalves += low & 0xFFFF_FFFFL;
          highHalves += low >> 32;
        } else {
          addWide(group, high, low);
        }
      }
    }
    addLong(group, lowHalves);
    addWide(group, highHalves >> 32, highHalves << 32);
  }

  private void addInts(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      addSmall(groups[i], values.getInt(i));
    }
  }

  private void addLongs(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      addLong(groups[i], values.getLong(i));
    }
  }

  private void addWide(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      addWide(groups[i], values.getLong(2L * i + 1), values.getLong(2L * i));
    }
  }

  private void addLong(int group, long value) {
    addWide(group, value >> 63, value);
  }

  private void addWide(int group, long high, long low) {
    if (high == low >> 63 && high == low >> 62) {
      addSmall(group, low);
    } else {
      addSmall(group, 0);
      addRest(group, high >> 63, high, low);
    }
  }

  /// @param value of at most 63 bits
  private void addSmall(int group, long value) {
    long at = (long) group * width + PARTIAL;
    long before = state.getLong(at) | 1;
    long twice = value << 1;
    long after = before + twice;
    if (((before ^ after) & (twice ^ after)) < 0) {
      addRest(group, before >> 63, before >> 63, before >> 1);
      after = twice | 1;
    }
    state.setLong(at, after);
  }

  private void addRest(int group, long high, long middle, long low) {
    long newLow = rareWord(group, REST_LOW) + low;
    long uncarried = rareWord(group, REST_MIDDLE) + middle;
    long newMiddle = uncarried + carry(newLow, low);
    long carries = carry(uncarried, middle) + carry(newMiddle, uncarried);
    setRareWord(group, REST_HIGH, rareWord(group, REST_HIGH) + high + carries);
    setRareWord(group, REST_MIDDLE, newMiddle);
    setRareWord(group, REST_LOW, newLow);
  }

  private static long carry(long sum, long addend) {
    return Long.compareUnsigned(sum, addend) < 0 ? 1 : 0;
  }

  @Override
  void merge(long at, long[] other) {
    if (other[PARTIAL] == 0) {
      return;
    }
    int group = group(at);
    addSmall(group, other[PARTIAL] >> 1);
    if (average) {
      increase(at + COUNT, other[COUNT]);
    }
    long low = other[width + REST_LOW];
    long middle = other[width + REST_MIDDLE];
    long high = other[width + REST_HIGH];
    if ((low | middle | high) != 0) {
      addRest(group, high, middle, low);
    }
  }

  @Override
  void finish(long at, Vector out) {
    int group = group(at);
    long partial = state.getLong(at + PARTIAL);
    long count = average ? state.getLong(at + COUNT) : 1;
    long low = rareWord(group, REST_LOW);
    long middle = rareWord(group, REST_MIDDLE);
    long high = rareWord(group, REST_HIGH);
    if (partial == 0) {
      out.appendNull();
    } else if ((low | middle | high) == 0) {
      ExactTotals.append(partial >> 1, count, scale, average, out);
    } else {
      BigInteger rest = Values.wide(high, middle).shiftLeft(64).add(Values.wide(0, low));
      ExactTotals.append(rest.add(BigInteger.valueOf(partial >> 1)), count, scale, average, out);
    }
  }

  private int group(long at) {
    return (int) (average ? at >> 1 : at);
  }
}

package dev.isinglass.exec.aggregate;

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
/// Rows are added to one word. Only when that overflows, or a value is wider, does the 128-bit
/// count of 2^64s above it change.
final class ExactSum extends WordStates {
  private static final int COUNT = 0;
  private static final int LOW = 1;
  private static final int CARRY_LOW = 2;
  private static final int CARRY_HIGH = 3;
  private static final int WIDTH = 4;

  private final boolean average;
  private final int scale;

  ExactSum(DataType argument, boolean average, Memory memory) {
    super(WIDTH, memory);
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
      addWide(values, groups, count);
      return;
    }
    increase(COUNT, count);
    addWord(0, lowHalves);
    addWide(0, highHalves >> 32, highHalves << 32);
  }

  private void addInts(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      long at = (long) groups[i] * WIDTH;
      increase(at + COUNT, 1);
      addWord(at, values.getInt(i));
    }
  }

  private void addLongs(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      long at = (long) groups[i] * WIDTH;
      increase(at + COUNT, 1);
      addWord(at, values.getLong(i));
    }
  }

  private void addWide(Buffer values, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      long at = (long) groups[i] * WIDTH;
      increase(at + COUNT, 1);
      addWide(at, values.getLong(2L * i + 1), values.getLong(2L * i));
    }
  }

  private void addWide(long at, long high, long low) {
    addWord(at, low);
    if (high != low >> 63) {
      // Reading the low word as signed took 2^64 from a value whose top bit is set.
      carry(at, high >> 63, high);
      carry(at, 0, low >>> 63);
    }
  }

  private void addWord(long at, long value) {
    long before = state.getLong(at + LOW);
    long after = before + value;
    state.setLong(at + LOW, after);
    if (((before ^ after) & (value ^ after)) < 0) {
      carry(at, value >> 63, value >> 63 | 1);
    }
  }

  private void carry(long at, long high, long low) {
    increase(at + CARRY_LOW, low);
    increase(
        at + CARRY_HIGH,
        high + (Long.compareUnsigned(state.getLong(at + CARRY_LOW), low) < 0 ? 1 : 0));
  }

  @Override
  void merge(long at, long[] other) {
    increase(at + COUNT, other[COUNT]);
    addWord(at, other[LOW]);
    carry(at, other[CARRY_HIGH], other[CARRY_LOW]);
  }

  @Override
  void finish(long at, Vector out) {
    long count = state.getLong(at + COUNT);
    long low = state.getLong(at + LOW);
    if (count == 0) {
      out.appendNull();
    } else if ((state.getLong(at + CARRY_LOW) | state.getLong(at + CARRY_HIGH)) == 0) {
      ExactTotals.append(low, count, scale, average, out);
    } else {
      BigInteger carried =
          Values.wide(state.getLong(at + CARRY_HIGH), state.getLong(at + CARRY_LOW));
      ExactTotals.append(
          carried.shiftLeft(64).add(BigInteger.valueOf(low)), count, scale, average, out);
    }
  }
}

package dev.isinglass.plugin.derive;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

/// The ranges of one run of a [Formula], in one array of primitives.
///
/// A range has no values if its low end is above its high end. A real one also says whether it may
/// be NaN, and a zero in it stands for both zeros.
final class RangeRegisters {
  /// A register is named by the index of its first cell.
  static final int WIDTH = 3;

  private final long[] cells;

  RangeRegisters(int count) {
    this(new long[count * WIDTH]);
  }

  private RangeRegisters(long[] cells) {
    this.cells = cells;
  }

  RangeRegisters copy() {
    return new RangeRegisters(cells.clone());
  }

  double low(int register) {
    return Double.longBitsToDouble(cells[register]);
  }

  double high(int register) {
    return Double.longBitsToDouble(cells[register + 1]);
  }

  boolean mayBeNaN(int register) {
    return cells[register + 2] != 0;
  }

  boolean hasReals(int register) {
    return low(register) <= high(register);
  }

  boolean holdsZero(int register) {
    return low(register) <= 0 && high(register) >= 0;
  }

  boolean holdsInfinity(int register) {
    return low(register) == NEGATIVE_INFINITY || high(register) == POSITIVE_INFINITY;
  }

  /// Neither end may be NaN.
  void setReals(int register, double low, double high, boolean mayBeNaN) {
    boolean any = low <= high;
    cells[register] = Double.doubleToRawLongBits(any ? low : POSITIVE_INFINITY);
    cells[register + 1] = Double.doubleToRawLongBits(any ? high : NEGATIVE_INFINITY);
    cells[register + 2] = mayBeNaN ? 1 : 0;
  }

  void setNoReals(int register, boolean mayBeNaN) {
    setReals(register, POSITIVE_INFINITY, NEGATIVE_INFINITY, mayBeNaN);
  }

  void setAllReals(int register, boolean mayBeNaN) {
    setReals(register, NEGATIVE_INFINITY, POSITIVE_INFINITY, mayBeNaN);
  }

  void addReals(int register, double low, double high, boolean mayBeNaN) {
    setReals(
        register,
        Math.min(low(register), low),
        Math.max(high(register), high),
        mayBeNaN || mayBeNaN(register));
  }

  long least(int register) {
    return cells[register];
  }

  long greatest(int register) {
    return cells[register + 1];
  }

  boolean hasWholes(int register) {
    return least(register) <= greatest(register);
  }

  boolean isOneWhole(int register) {
    return least(register) == greatest(register);
  }

  void setWholes(int register, long least, long greatest) {
    boolean any = least <= greatest;
    cells[register] = any ? least : Long.MAX_VALUE;
    cells[register + 1] = any ? greatest : Long.MIN_VALUE;
  }

  void setNoWholes(int register) {
    setWholes(register, 1, 0);
  }

  void setAllWholes(int register) {
    setWholes(register, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  void addWholes(int register, long least, long greatest) {
    setWholes(register, Math.min(least(register), least), Math.max(greatest(register), greatest));
  }

  boolean mayBeTrue(int register) {
    return greatest(register) > 0;
  }

  boolean mayBeFalse(int register) {
    return least(register) <= 0;
  }

  void setTruth(int register, boolean mayBeTrue, boolean mayBeFalse) {
    setWholes(register, mayBeFalse ? 0 : 1, mayBeTrue ? 1 : 0);
  }
}

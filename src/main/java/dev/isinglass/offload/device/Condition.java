package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A predicate in SQL's three-valued logic, for [DeviceSession#select].
///
/// A comparison with an absent value is unknown. Doubles compare as in IEEE 754: the zeros are
/// equal, and with a NaN only `NOT_EQUAL` is true.
public sealed interface Condition {
  /// The most results that may wait, in a device, for a later operand of their AND or OR.
  int MAX_DEPTH = 15;

  /// How 8 bytes are read. The caller widens narrower values, which is exact.
  enum Type {
    LONG,
    DOUBLE
  }

  /// The order matches `Comparison` in `device.h`.
  enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL
  }

  /// Values of 8 bytes each.
  record Column(Type type, MemorySegment values, @Nullable MemorySegment validity) {}

  /// Compares two columns of one type.
  record CompareColumns(Column left, Comparison comparison, Column right) implements Condition {
    public CompareColumns {
      if (left.type() != right.type()) {
        throw new IllegalArgumentException("compares " + left.type() + " with " + right.type());
      }
    }
  }

  /// Compares a column with a `long`, or with a double's raw bits if the column holds doubles.
  record CompareLiteral(Column left, Comparison comparison, long bits) implements Condition {}

  /// True where the validity bit is clear, and never unknown. It also tests a bitmap of booleans.
  record IsNull(@Nullable MemorySegment validity) implements Condition {}

  record Not(Condition operand) implements Condition {}

  /// True if it has no operands.
  record And(List<Condition> operands) implements Condition {
    public And {
      operands = List.copyOf(operands);
    }
  }

  /// False if it has no operands.
  record Or(List<Condition> operands) implements Condition {
    public Or {
      operands = List.copyOf(operands);
    }
  }
}

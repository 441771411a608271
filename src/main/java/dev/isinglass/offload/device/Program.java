package dev.isinglass.offload.device;

import dev.isinglass.offload.device.Condition.And;
import dev.isinglass.offload.device.Condition.Column;
import dev.isinglass.offload.device.Condition.CompareColumns;
import dev.isinglass.offload.device.Condition.CompareLiteral;
import dev.isinglass.offload.device.Condition.Comparison;
import dev.isinglass.offload.device.Condition.IsNull;
import dev.isinglass.offload.device.Condition.Not;
import dev.isinglass.offload.device.Condition.Or;
import java.util.List;
import java.util.stream.LongStream;

/// Compiles a [Condition] to postfix instructions, laid out as `Instruction` in `device.h`.
final class Program {
  private static final int COMPARE_LONGS = 0;
  private static final int COMPARE_DOUBLES = 1;
  private static final int IS_NULL = 2;
  private static final int NOT = 3;
  private static final int AND = 4;
  private static final int OR = 5;

  private static final Condition FALSE = new IsNull(null);

  private final LongStream.Builder code = LongStream.builder();
  private final int rows;

  private Program(int rows) {
    this.rows = rows;
  }

  static long[] compile(Condition condition, int rows) throws DeviceException {
    Program program = new Program(rows);
    program.push(condition, 0);
    return program.code.build().toArray();
  }

  /// Emits code that leaves one more value on a stack that holds `depth`.
  private void push(Condition condition, int depth) throws DeviceException {
    if (depth > Condition.MAX_DEPTH) {
      throw new DeviceException("the condition nests deeper than " + Condition.MAX_DEPTH);
    }
    switch (condition) {
      case CompareColumns(Column left, Comparison comparison, Column right) ->
          compare(left, comparison, values(right), Addresses.ofBitmap(right.validity(), rows), 0);
      case CompareLiteral(Column left, Comparison comparison, long bits) ->
          compare(left, comparison, 0, 0, bits);
      case IsNull isNull -> emit(IS_NULL, Addresses.ofBitmap(isNull.validity(), rows));
      case Not(Condition operand) -> {
        push(operand, depth);
        emit(NOT, 0);
      }
      case And(List<Condition> operands) -> fold(AND, operands, new Not(FALSE), depth);
      case Or(List<Condition> operands) -> fold(OR, operands, FALSE, depth);
    }
  }

  private void fold(int operation, List<Condition> operands, Condition identity, int depth)
      throws DeviceException {
    push(operands.isEmpty() ? identity : operands.getFirst(), depth);
    for (int i = 1; i < operands.size(); i++) {
      push(operands.get(i), depth + 1);
      emit(operation, 0);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The order is the contract with device.h.
  private void compare(
      Column left, Comparison comparison, long right, long rightValidity, long literal) {
    code.add(left.type() == Condition.Type.LONG ? COMPARE_LONGS : COMPARE_DOUBLES)
        .add(comparison.ordinal())
        .add(values(left))
        .add(Addresses.ofBitmap(left.validity(), rows))
        .add(right)
        .add(rightValidity)
        .add(literal);
  }

  private void emit(int operation, long validity) {
    code.add(operation).add(0).add(0).add(validity).add(0).add(0).add(0);
  }

  private long values(Column column) {
    return Addresses.of(column.values(), rows, Long.BYTES);
  }
}

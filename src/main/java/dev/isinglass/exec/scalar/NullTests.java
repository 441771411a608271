package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.RowOrder;

/// The tests that are never NULL, as values.
final class NullTests {
  private NullTests() {}

  static Evaluator compile(Expr.Call call, Evaluators compiler) {
    Evaluator[] args = compiler.compileAll(call.args());
    Builtin test = (Builtin) call.function();
    Vector out = compiler.vector(DataType.BOOLEAN);
    return batch -> {
      int size = batch.size();
      out.reset(size);
      Vector first = args[0].evaluate(batch);
      switch (test) {
        case IS_NULL -> presence(first, 1, out.values(), size);
        case IS_NOT_NULL -> presence(first, 0, out.values(), size);
        case IS_TRUE -> truth(first, 0, out.values(), size);
        case IS_FALSE -> truth(first, 1, out.values(), size);
        default -> same(first, args[1].evaluate(batch), out.values(), size);
      }
      return out;
    };
  }

  private static void presence(Vector values, int flip, Buffer out, int size) {
    if (!values.mayHaveNulls()) {
      out.fill(0, size, 1 ^ flip);
      return;
    }
    Buffer validity = values.validity();
    for (int row = 0; row < size; row++) {
      out.setByte(row, RowList.bit(validity, row) ^ flip);
    }
  }

  private static void truth(Vector values, int flip, Buffer out, int size) {
    presence(values, 0, out, size);
    Buffer truths = values.values();
    for (int row = 0; row < size; row++) {
      out.setByte(row, out.getByte(row) & (truths.getByte(row) ^ flip));
    }
  }

  private static void same(Vector left, Vector right, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, RowOrder.same(left, row, right, row) ? 1 : 0);
    }
  }
}

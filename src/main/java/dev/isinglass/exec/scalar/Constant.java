package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;

/// A literal in every row. The values are written once; text is one dictionary entry.
final class Constant implements Evaluator {
  private final Vector value;
  private final Vector out;
  private int filled;

  Constant(Expr.Literal literal, Memory memory) {
    value = new Vector(literal.type(), memory);
    out = new Vector(literal.type(), memory);
    Values.append(value, literal.value());
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    if (size == out.size()) {
      return out;
    }
    if (value.isNull(0)) {
      out.resetToNulls(size);
    } else if (value.layout() == Layout.BYTES) {
      out.resetCodes(size, value);
      out.values().fill(0, 4L * size, 0);
    } else if (size <= filled) {
      out.reset(size);
    } else {
      Copy.gather(value, new int[size], size, out);
      filled = size;
    }
    return out;
  }
}

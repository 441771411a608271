package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import org.jspecify.annotations.Nullable;

/// One value in every row. It is computed and written once; a string is one dictionary entry.
final class Constant implements Evaluator {
  private final Evaluator source;
  private final Vector out;
  private @Nullable Vector computed;
  private int filled;

  Constant(Expr.Literal literal, Memory memory) {
    this(of(literal, memory), literal.type(), memory);
  }

  /// @param source reads no column; it is first asked when there is a row
  Constant(Evaluator source, DataType type, Memory memory) {
    this.source = source;
    this.out = new Vector(type, memory);
  }

  private static Evaluator of(Expr.Literal literal, Memory memory) {
    Vector value = new Vector(literal.type(), memory);
    Values.append(value, literal.value());
    return _ -> value;
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    if (size == out.size()) {
      return out;
    }
    if (computed == null) {
      computed = source.evaluate(Batch.of(1));
    }
    Vector value = computed;
    if (value.isNull(0)) {
      out.resetToNulls(size);
    } else if (value.dictionary() != null) {
      Copy.gather(value, new int[size], size, out);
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

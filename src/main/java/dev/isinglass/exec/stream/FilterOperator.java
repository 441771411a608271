package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.expr.Expr;
import java.util.function.UnaryOperator;

/// Keeps the rows for which a predicate is true.
public record FilterOperator(Operator input, Expr predicate, ExpressionCompiler compiler)
    implements Operator {
  @Override
  public Source open() {
    return new MappedSource(input.open(), false, this::mapper);
  }

  private UnaryOperator<Batch> mapper(Memory memory) {
    RowFilter filter = compiler.filter(predicate, memory);
    SelectedBatch kept = new SelectedBatch(memory);
    int[] rows = new int[Batch.CAPACITY];
    return batch -> {
      int count = filter.select(batch, rows);
      return count == batch.size() ? batch : kept.select(batch, rows, count);
    };
  }
}

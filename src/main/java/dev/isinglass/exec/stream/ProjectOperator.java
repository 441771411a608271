package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scalar.Stride;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Traits;
import java.util.List;
import java.util.stream.IntStream;

/// Computes expressions, each only for the batches in which a later operator asks for it. One that
/// can fail is always computed, or errors would depend on how the rows fall into batches.
public record ProjectOperator(Operator input, List<Expr> exprs, ExpressionCompiler compiler)
    implements Operator {
  @Override
  public Source open() {
    return new MappedSource(input.open(), true, Projected::new);
  }

  private final class Projected extends LazyBatch implements MappedSource.PacedMapper {
    private final Stride stride = new Stride();
    private final List<Evaluator> evaluators;
    private final int[] fallible =
        IntStream.range(0, exprs.size())
            .filter(index -> Traits.canFail(exprs.get(index)))
            .toArray();
    private Batch source = Batch.of(0);

    Projected(Memory memory) {
      super(memory);
      evaluators = exprs.stream().map(expr -> compiler.compile(expr, stride, memory)).toList();
    }

    @Override
    public int rows(int left) {
      return stride.next(left);
    }

    @Override
    public Batch apply(Batch batch) {
      source = batch;
      restart(batch.size());
      for (int index : fallible) {
        var _ = column(index);
      }
      return this;
    }

    @Override
    protected Vector compute(int index) {
      return evaluators.get(index).evaluate(source);
    }
  }
}

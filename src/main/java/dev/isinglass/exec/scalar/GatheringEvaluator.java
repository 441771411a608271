package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;

/// Gathers the chosen rows and evaluates those, unless the whole batch is both safe and cheaper.
final class GatheringEvaluator implements PartialEvaluator {
  private static final int GATHER_COST = 2;

  private final Evaluator evaluator;
  private final SelectedBatch chosen;
  private final boolean safe;
  private final long cost;
  private final long gatheredCost;
  private int[] positions = RowList.all(0);

  GatheringEvaluator(Expr expr, Evaluator evaluator, Memory memory) {
    this.evaluator = evaluator;
    this.chosen = new SelectedBatch(memory);
    this.safe = !Traits.canFail(expr);
    this.cost = Traits.cost(expr);
    this.gatheredCost = cost + (long) GATHER_COST * Exprs.columns(expr).cardinality();
  }

  @Override
  public Vector evaluate(Batch batch, int[] rows, int count) {
    if (count == batch.size() || (safe && cost * batch.size() <= gatheredCost * count)) {
      positions = rows;
      return evaluator.evaluate(batch);
    }
    positions = RowList.all(count);
    return evaluator.evaluate(chosen.select(batch, rows, count));
  }

  @Override
  public int[] positions() {
    return positions;
  }
}

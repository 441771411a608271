package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;

/// `AND` and `OR` as values. A term is evaluated for the rows that the earlier ones left open.
final class Connective implements Evaluator {
  private final PartialEvaluator[] terms;

  /// The value that settles a row: false for `AND`, true for `OR`.
  private final int decisive;
  private final Vector out;
  private final RowList openRows = new RowList();

  Connective(Expr.Call call, Evaluators compiler) {
    terms = call.args().stream().map(compiler::partial).toArray(PartialEvaluator[]::new);
    decisive = call.function() == Builtin.OR ? 1 : 0;
    out = compiler.vector(DataType.BOOLEAN);
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    out.reset(size);
    int[] open = openRows.copyOf(RowList.all(size), size);
    int count = size;
    for (int i = 0; i < terms.length && count > 0; i++) {
      Vector truths = terms[i].evaluate(batch, open, count);
      count =
          truths.mayHaveNulls()
              ? settleNullable(truths, terms[i].positions(), open, count)
              : settle(truths.values(), terms[i].positions(), open, count);
    }
    // A NULL term counts only where no later one settled the row.
    for (int row = 0; row < size && out.mayHaveNulls(); row++) {
      if (out.values().getByte(row) == decisive) {
        out.validity().setBit(row);
      }
    }
    return out;
  }

  private int settle(Buffer truths, int[] positions, int[] open, int count) {
    Buffer values = out.values();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int truth = truths.getByte(positions[i]);
      int row = open[i];
      values.setByte(row, truth);
      open[kept] = row;
      kept += truth ^ decisive;
    }
    return kept;
  }

  private int settleNullable(Vector truths, int[] positions, int[] open, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = open[i];
      int truth = truths.values().getByte(positions[i]);
      if (truths.isNull(positions[i])) {
        out.setNull(row);
        truth = decisive ^ 1;
      }
      out.values().setByte(row, truth);
      open[kept] = row;
      kept += truth ^ decisive;
    }
    return kept;
  }
}

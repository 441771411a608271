package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import org.jspecify.annotations.Nullable;

/// `TRY`: evaluates stretches of rows, and halves one that fails until the failing row is alone.
///
/// The stretches grow while they succeed and shrink after each failing row, so they stay about as
/// long as the gaps between such rows. The work is then linear in the rows, however many fail.
final class TryEvaluator implements Evaluator {
  private final Evaluator evaluator;
  private final int[] columns;
  private final Runnable checkCancelled;
  private final SlicedBatch slice;
  private final Vector out;

  /// A volatile expression goes row by row, since trying a row again would draw again.
  private final int longestStretch;

  private int stretch;

  TryEvaluator(Expr expr, Evaluators compiler) {
    // A dictionary's results are all forgotten when one entry fails.
    this.evaluator = compiler.withoutDictionaries().compile(expr);
    this.columns = Exprs.columns(expr).stream().toArray();
    this.checkCancelled = compiler.query().cancellationCheck();
    this.slice = new SlicedBatch(compiler.memory());
    this.out = compiler.vector(expr.type());
    this.longestStretch = Exprs.isVolatile(expr) ? 1 : Batch.CAPACITY;
    this.stretch = longestStretch;
  }

  @Override
  public Vector evaluate(Batch batch) {
    // Columns are computed when first read, and what fails there is no part of this expression.
    for (int column : columns) {
      batch.column(column);
    }
    out.clear();
    int size = batch.size();
    // Some row from `from` up to here is known to fail.
    int suspectEnd = 0;
    for (int from = 0; from < size; ) {
      boolean searching = from < suspectEnd;
      int count = searching ? Math.max(1, (suspectEnd - from) / 2) : Math.min(stretch, size - from);
      Vector values = attempt(count == size ? batch : slice.slice(batch, from, count));
      if (values != null) {
        stretch = searching ? stretch : Math.min(2 * stretch, longestStretch);
        if (count == size) {
          return values;
        }
        Copy.append(values, 0, count, out);
        from += count;
      } else if (count == 1) {
        out.appendNull();
        from++;
        suspectEnd = 0;
        stretch = Math.max(1, stretch / 2);
      } else {
        suspectEnd = from + count;
      }
    }
    return out;
  }

  /// Null if some row fails.
  private @Nullable Vector attempt(Batch rows) {
    checkCancelled.run();
    try {
      return evaluator.evaluate(rows);
    } catch (IsinglassException failure) {
      // A stopped query can make a plugin's body throw.
      checkCancelled.run();
      if (!failure.isCausedByValues()) {
        throw failure;
      }
      return null;
    }
  }
}

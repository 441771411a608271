package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Join;

/// One worker's way to evaluate a join's expressions on pairs of rows.
public final class PairTester {
  private final Batch right;
  private final PreparedCalls calls;
  private final Memory memory;
  private final PairBatch pairs;
  private final Vector rowNumbers;

  PairTester(Join node, Batch right, PreparedCalls calls, Memory memory) {
    this.right = right;
    this.calls = calls;
    this.memory = memory;
    this.pairs = new PairBatch(node.left().schema().types(), memory);
    this.rowNumbers = new Vector(DataType.INTEGER, memory);
  }

  /// For the batches of [#pair].
  public RowFilter filter(Expr condition) {
    return calls.compiler().filter(calls.rewrite(condition), memory);
  }

  /// For the batches of [#pair].
  public Evaluator value(Expr expr) {
    return calls.compiler().compile(calls.rewrite(expr), memory);
  }

  /// A view of `count` pairs, valid until the next call.
  public Batch pair(Batch left, int[] leftRows, int[] rightRows, int count) {
    Batch both = pairs.pair(left, leftRows, right, rightRows, count, false);
    if (calls.isEmpty()) {
      return both;
    }
    rowNumbers.reset(count);
    for (int pair = 0; pair < count; pair++) {
      rowNumbers.values().setInt(pair, rightRows[pair]);
    }
    return Batch.appending(both, calls.rowNumberColumn(), () -> rowNumbers);
  }
}

package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.DynamicFilter;

/// Publishes the best value that one worker's scan has given, for a [DynamicFilter.Extreme].
final class ExtremeWatch {
  private final DynamicFilter.Cutoff cutoff;
  private final int column;
  private final FilterChannels channels;
  private final long[] words = new long[Batch.CAPACITY];

  /// The [Order#words] of that value, turned so that greater is better.
  private long best = Long.MIN_VALUE;

  ExtremeWatch(DynamicFilter.Extreme extreme, int column, FilterChannels channels) {
    this.cutoff = extreme.cutoff();
    this.column = column;
    this.channels = channels;
  }

  void see(Batch batch) {
    Vector values = batch.column(column);
    Order.words(values, 0, 0, batch.size(), words);
    long turn = cutoff.descending() ? Long.MIN_VALUE : Long.MAX_VALUE;
    int winner = -1;
    for (int row = 0; row < batch.size(); row++) {
      if ((words[row] ^ turn) > best && !values.isNull(row)) {
        best = words[row] ^ turn;
        winner = row;
      }
    }
    if (winner >= 0) {
      channels.offer(cutoff, new Expr.Literal(Values.get(values, winner), values.type()));
    }
  }
}

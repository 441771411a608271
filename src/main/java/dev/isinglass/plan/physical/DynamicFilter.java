package dev.isinglass.plan.physical;

import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.OwnBounds;

/// Names a channel from an operator to scans below it. It only ever says which rows the operator
/// will discard, so a scan may ignore it. What is said belongs to one run, and not to the plan.
public sealed interface DynamicFilter {
  /// Tells this from the other filters of its plan.
  long channel();

  /// A scan's end of a channel.
  ///
  /// @param value what the channel limits, over the scan's output columns
  record Use(DynamicFilter filter, Expr value) {}

  /// A join's `key`-th pair of keys. The join publishes them after building and before it starts
  /// its left input.
  record JoinKeys(long channel, int key) implements DynamicFilter {
    public JoinKeys(int key) {
      this(DynamicFilterWiring.newChannel(), key);
    }
  }

  /// What a join's right rows can match by the bounds of its condition, published as its keys are.
  ///
  /// A use's value is a call of this on the join's left axes. A scan prunes by the same call of
  /// what the join has published.
  record JoinBounds(long channel) implements DynamicFilter, OwnBounds {}

  /// Says that only the scan's least or greatest value counts, as for `min` and `max` of a table.
  /// The scan keeps the cut-off itself, and skips a row group that can better none of its extremes.
  record Extreme(Cutoff cutoff) implements DynamicFilter {
    @Override
    public long channel() {
      return cutoff.channel();
    }
  }

  /// A top-k's cut-off on its first key. Rows that sort strictly after it cannot win; ties can.
  ///
  /// A scan that uses one visits its most promising row groups first, through
  /// `Source.splitToVisit`, and keeps their numbers in file order so that ties break as without it.
  record Cutoff(long channel, boolean descending, boolean nullsFirst) implements DynamicFilter {
    public Cutoff(boolean descending, boolean nullsFirst) {
      this(DynamicFilterWiring.newChannel(), descending, nullsFirst);
    }
  }
}

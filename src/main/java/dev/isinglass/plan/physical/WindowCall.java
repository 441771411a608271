package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import java.util.List;

/// One function over a window. Arguments are columns of the input.
public sealed interface WindowCall {
  Field result();

  /// An aggregate over each row's frame.
  record Aggregated(AggregateCall call, Frame frame) implements WindowCall {
    @Override
    public Field result() {
      return call.result();
    }
  }

  /// A function of a row's position. Counts and offsets, as arguments and results, are BIGINT.
  record Positional(
      Function function, List<Integer> args, boolean ignoreNulls, Frame frame, Field result)
      implements WindowCall {}

  enum Function {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    /// `(value [, offset [, default]])`, like `LEAD`.
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE
  }

  record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /// Whether every row's frame is its whole partition.
    ///
    /// @param ordered whether the window has an order; without one, all rows are peers
    public boolean isPartition(boolean ordered) {
      return exclusion == Exclusion.NO_OTHERS
          && start instanceof Bound.Unbounded
          && (end instanceof Bound.Unbounded
              || (!ordered && unit != Unit.ROWS && end.equals(new Bound.Offset(0))));
    }
  }

  enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /// One end of a frame.
  sealed interface Bound {
    /// The partition's first row as a start, its last as an end.
    record Unbounded() implements Bound {}

    /// This many rows or peer groups after the current one: negative for PRECEDING, 0 for CURRENT
    /// ROW, which in a RANGE frame stands for the row's peers.
    record Offset(long distance) implements Bound {}

    /// In a RANGE frame: where the one order key reaches the value that `column` holds for the
    /// current row. The planner computes that column, as key plus or minus offset, in the key's
    /// type.
    record Reaching(int column) implements Bound {}
  }
}

package dev.isinglass.expr.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import java.util.List;

/// The running state of one aggregate for any number of groups. For one worker, except that many
/// may call [#finish] at once  after the last row.
public interface Accumulator {
  /// Makes room for this many groups; the new ones have seen no row.
  void grow(int groups);

  /// Takes `count` rows, row `i` into group `groups[i]`. Unless the function keeps NULLs, the
  /// caller has left out the rows that have one.
  void add(Vector[] args, int[] groups, int count);

  /// As [#add], where `groups` is all zeros.
  default void addToFirst(Vector[] args, int[] groups, int count) {
    add(args, groups, count);
  }

  /// As [#add], where the rows have also been `arranged`.
  default void addByGroup(Vector[] args, int[] groups, int count, RowsByGroup arranged) {
    add(args, groups, count);
  }

  /// Makes `out` the results of `count` groups.
  void finish(int from, int count, Vector out);

  /// An accumulator whose states can be handed to another, in any order.
  interface Partial extends Accumulator {
    List<DataType> stateTypes();

    /// Makes `states`, of [#stateTypes], the states of `count` groups.
    void export(int from, int count, Vector[] states);

    /// Takes exported states, state `i` into group `groups[i]`.
    void merge(Vector[] states, int[] groups, int count);
  }

  /// One whose states are also small.
  interface Mergeable extends Partial {
    /// Takes the state of group `from` into group `into`.
    void combine(int from, int into);

    /// Makes `count` groups forget their rows.
    void clear(int from, int count);
  }
}

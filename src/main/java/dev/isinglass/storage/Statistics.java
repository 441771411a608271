package dev.isinglass.storage;

import dev.isinglass.sdk.Interval;
import java.util.List;
import java.util.Optional;

/// What is known about a run of rows without reading it.
public interface Statistics {
  long rows();

  /// A set that holds every value of a column of the table's schema, in the table's type. Whatever
  /// is missing or doubtful in the file is left open here, NULL and NaN included.
  Interval interval(int column);

  /// As [#interval], for a field within a struct column; empty if nothing is known.
  ///
  /// @param path the positions of the fields, outermost first
  default Optional<Interval> memberInterval(int column, List<Integer> path) {
    return Optional.empty();
  }
}

package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import dev.isinglass.expr.aggregate.AggregateFunction;
import java.util.List;

/// One aggregate over columns of the input.
///
/// @param filter a BOOLEAN column that must be true for a row to count, or -1
/// @param order the order in which values are taken, where it matters
public record AggregateCall(
    AggregateFunction function,
    List<Integer> args,
    boolean distinct,
    int filter,
    List<SortKey> order,
    Field result) {
  public static AggregateCall of(AggregateFunction function, List<Integer> args, Field result) {
    return new AggregateCall(function, args, false, -1, List.of(), result);
  }
}

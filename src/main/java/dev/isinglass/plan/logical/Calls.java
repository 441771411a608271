package dev.isinglass.plan.logical;

import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/// Renumbers and lists the columns inside aggregate calls, window calls and sort keys.
public final class Calls {
  private Calls() {}

  public static List<Integer> remap(List<Integer> columns, IntUnaryOperator newIndex) {
    return columns.stream().map(newIndex::applyAsInt).toList();
  }

  public static List<SortKey> remapKeys(List<SortKey> keys, IntUnaryOperator newIndex) {
    return keys.stream()
        .map(
            key ->
                new SortKey(newIndex.applyAsInt(key.column()), key.descending(), key.nullsFirst()))
        .toList();
  }

  public static AggregateCall remap(AggregateCall call, IntUnaryOperator newIndex) {
    return new AggregateCall(
        call.function(),
        remap(call.args(), newIndex),
        call.distinct(),
        call.filter() < 0 ? -1 : newIndex.applyAsInt(call.filter()),
        remapKeys(call.order(), newIndex),
        call.result());
  }

  public static WindowCall remap(WindowCall call, IntUnaryOperator newIndex) {
    return switch (call) {
      case WindowCall.Aggregated(var aggregate, var frame) ->
          new WindowCall.Aggregated(remap(aggregate, newIndex), remap(frame, newIndex));
      case WindowCall.Positional(
              var function,
              var args,
              boolean skipNulls,
              var frame,
              var result) ->
          new WindowCall.Positional(
              function, remap(args, newIndex), skipNulls, remap(frame, newIndex), result);
    };
  }

  /// Adds to `read` the columns that `remapping` passes through its operator.
  public static void collect(BitSet read, Consumer<IntUnaryOperator> remapping) {
    remapping.accept(
        column -> {
          read.set(column);
          return column;
        });
  }

  private static WindowCall.Frame remap(WindowCall.Frame frame, IntUnaryOperator newIndex) {
    return new WindowCall.Frame(
        frame.unit(),
        remap(frame.start(), newIndex),
        remap(frame.end(), newIndex),
        frame.exclusion());
  }

  private static WindowCall.Bound remap(WindowCall.Bound bound, IntUnaryOperator newIndex) {
    return bound instanceof WindowCall.Bound.Reaching(int column)
        ? new WindowCall.Bound.Reaching(newIndex.applyAsInt(column))
        : bound;
  }
}

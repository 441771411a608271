package dev.isinglass.exec.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/// Runs an [Aggregation], in one pass over the input.
///
/// A DISTINCT call and `mode` need the distinct values of each group, and one group may have more
/// than fit in memory. So the same pass also groups by the keys and those values together, which
/// is parallel and spills however few the groups are. Such a call then takes that result in place
/// of the input.
public final class AggregateOperator implements Operator {
  private final Operator input;
  private final Aggregate node;
  private final QueryContext context;

  public AggregateOperator(Operator input, Aggregate node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.context = context;
  }

  /// A finer grouping of the input's rows that pass a filter, which is -1 for all.
  private record Finer(List<Integer> keys, int filter) {}

  @Override
  public Source open() {
    SortedMap<Integer, AggregateCall> direct = new TreeMap<>();
    Map<Finer, SortedMap<Integer, AggregateCall>> indirect = new LinkedHashMap<>();
    for (int number = 0; number < node.calls().size(); number++) {
      AggregateCall call = node.calls().get(number);
      if (needsDistinctValues(call)) {
        AggregateCall unfiltered = unfiltered(call, call.distinct());
        List<Integer> keys = Intake.keysAnd(node.keys(), Intake.columnsOf(unfiltered));
        indirect
            .computeIfAbsent(new Finer(keys, call.filter()), _ -> new TreeMap<>())
            .put(number, unfiltered);
      } else {
        direct.put(number, call);
      }
    }
    return run(direct, indirect);
  }

  private Source run(
      SortedMap<Integer, AggregateCall> direct,
      Map<Finer, SortedMap<Integer, AggregateCall>> indirect) {
    List<Intake> intakes = new ArrayList<>();
    List<Aggregation> finer = new ArrayList<>();
    Aggregation whole;
    try (Memory scratch = context.memory().child()) {
      List<Supplier<Sink>> readers = new ArrayList<>();
      indirect.forEach(
          (by, calls) -> {
            finer.add(groupFiner(by.keys(), calls, intakes));
            Supplier<Sink> sinks = finer.getLast().sinks(0);
            readers.add(
                by.filter() < 0
                    ? sinks
                    : () -> new FilteredSink(sinks.get(), by.filter(), scratch));
          });
      // An unfiltered finer result shows every group, so the input need not be grouped for that.
      boolean takesInput =
          !direct.isEmpty() || indirect.keySet().stream().allMatch(by -> by.filter() >= 0);
      if (takesInput) {
        intakes.add(Intake.of(node.input().schema().types(), node.keys(), direct));
      }
      whole = new Aggregation(Grouping.of(node, intakes), context);
      if (takesInput) {
        readers.add(whole.sinks(finer.size()));
      }
      drain(input.open(), takesInput ? whole.workers(finer.size()) : context.workers(), readers);
    }
    List<Source> results = finer.stream().map(Aggregation::finish).toList();
    for (int intake = 0; intake < results.size(); intake++) {
      drain(results.get(intake), whole.workers(intake), List.of(whole.sinks(intake)));
    }
    return whole.finish();
  }

  private void drain(Source source, int workers, List<Supplier<Sink>> readers) {
    try (source) {
      Sink.drain(
          source,
          context,
          workers,
          () -> {
            List<Sink> sinks = readers.stream().map(Supplier::get).toList();
            return (split, batch) -> sinks.forEach(sink -> sink.accept(split, batch));
          });
    }
  }

  /// A call whose result lists its values holds them all anyway.
  private static boolean needsDistinctValues(AggregateCall call) {
    return isMode(call) || (call.distinct() && !Accumulation.dependsOnOrder(call));
  }

  private static boolean isMode(AggregateCall call) {
    return call.function() == OrderedAggregates.MODE;
  }

  /// The aggregation of the input by `keys`. Adds the intake by which `calls` take its result.
  private Aggregation groupFiner(
      List<Integer> keys, SortedMap<Integer, AggregateCall> calls, List<Intake> intakes) {
    SortedMap<Integer, AggregateCall> counts = new TreeMap<>();
    SortedMap<Integer, AggregateCall> afterwards = new TreeMap<>();
    calls.forEach(
        (number, call) -> {
          AggregateCall moved = Intake.renumbered(call, keys::indexOf);
          if (isMode(call)) {
            afterwards.put(number, commonest(moved, keys.size() + counts.size()));
            Field count = new Field("count", DataType.BIGINT);
            counts.put(
                counts.size(), AggregateCall.of(GeneralAggregates.COUNT, call.args(), count));
          } else {
            afterwards.put(number, unfiltered(moved, false));
          }
        });
    Aggregate finer = new Aggregate(node.input(), keys, List.copyOf(counts.values()));
    intakes.add(
        Intake.of(
            finer.schema().types(), node.keys().stream().map(keys::indexOf).toList(), afterwards));
    Intake rows = Intake.of(node.input().schema().types(), keys, counts);
    return new Aggregation(Grouping.of(finer, List.of(rows)), context);
  }

  /// The call without its filter, and with or without DISTINCT.
  private static AggregateCall unfiltered(AggregateCall call, boolean distinct) {
    return new AggregateCall(
        call.function(), call.args(), distinct, -1, call.order(), call.result());
  }

  /// A `mode` over values that have been counted. NULL counts 0, so it wins only when it is alone.
  private static AggregateCall commonest(AggregateCall mode, int countColumn) {
    boolean descending = mode.order().stream().anyMatch(SortKey::descending);
    SortKey byValue = new SortKey(mode.args().getFirst(), descending, false);
    List<SortKey> order =
        mode.distinct()
            ? List.of(byValue)
            : List.of(new SortKey(countColumn, true, false), byValue);
    return new AggregateCall(OrderedAggregates.FIRST, mode.args(), false, -1, order, mode.result());
  }
}

package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/// The first half of an aggregate that is run in two places. It turns rows into states: each
/// group's keys, then the columns of its accumulators. A group may come out more than once. For one
/// worker.
///
/// States travel, and not results, because a partial sum can overflow where the total fits.
public final class PartialAggregation implements AutoCloseable {
  private static final int MOST_GROUPS = 1 << 18;
  private static final long MOST_BYTES = 24L << 20;

  private final Grouping grouping;
  private final QueryContext context;

  /// Not what is free at the time, so that a second run gives the same states.
  private final long mostBytes;

  private GroupStates groups;

  /// @param node one that [#isPossible]
  public PartialAggregation(Aggregate node, QueryContext context) {
    this.grouping = grouping(node);
    this.context = context;
    this.mostBytes = Math.min(MOST_BYTES, context.memory().pool().limit() / 16);
    this.groups = new GroupStates(grouping, context.memory(), context);
  }

  /// Whether every call has a small state that can be merged with any other.
  public static boolean isPossible(Aggregate node) {
    return node.calls().stream().allMatch(Accumulation::isMergeable);
  }

  public static List<DataType> stateTypes(Aggregate node, QueryContext context) {
    try (GroupStates empty = new GroupStates(grouping(node), context.memory(), context)) {
      return empty.stateTypes();
    }
  }

  /// The second half: the aggregate's results, from the states of all its rows.
  public static Operator merging(Operator states, Aggregate node, QueryContext context) {
    return () -> {
      Aggregation whole = new Aggregation(grouping(node), context);
      try (Source source = states.open()) {
        Sink.drain(source, context, context.workers(), whole::stateSink);
      }
      return whole.finish();
    };
  }

  /// Takes some rows of the node's input, and passes the states on if they have grown large.
  public void add(Batch rows, Consumer<Batch> states) {
    Intake intake = grouping.intakes().getFirst();
    groups.add(intake, intake.view(rows));
    if (grouping.keys() > 0 && (groups.size() > MOST_GROUPS || groups.bytes() > mostBytes)) {
      flush(states);
    }
  }

  /// Passes on the states that are held.
  public void flush(Consumer<Batch> states) {
    groups.export(states);
    groups.close();
    groups = new GroupStates(grouping, context.memory(), context);
  }

  @Override
  public void close() {
    groups.close();
  }

  private static Grouping grouping(Aggregate node) {
    SortedMap<Integer, AggregateCall> calls = new TreeMap<>();
    node.calls().forEach(call -> calls.put(calls.size(), call));
    return Grouping.of(node, List.of(Intake.of(node.input().schema().types(), node.keys(), calls)));
  }
}

package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// Runs an [Aggregation].
///
/// Without keys there is nothing to partition by, so a DISTINCT call would keep all its values in
/// one worker's memory. Its duplicates are removed by an aggregation of their own instead, in the
/// same pass over the input, which is parallel and spills.
public final class AggregateOperator implements Operator {
  private final Operator input;
  private final Aggregate node;
  private final QueryContext context;

  public AggregateOperator(Operator input, Aggregate node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.context = context;
  }

  @Override
  public Source open() {
    List<AggregateCall> apart =
        node.keys().isEmpty()
            ? node.calls().stream().filter(AggregateOperator::runsApart).toList()
            : List.of();
    if (apart.isEmpty()) {
      return run(node, input.open());
    }
    List<AggregateCall> others = node.calls().stream().filter(call -> !runsApart(call)).toList();
    List<Aggregate> passes =
        Stream.concat(
                apart.stream().map(call -> new Aggregate(node.input(), columns(call), List.of())),
                Stream.of(new Aggregate(node.input(), List.of(), others)))
            .toList();
    List<Source> results = Aggregation.run(passes, input.open(), context);
    try (Memory scratch = context.memory().child()) {
      Batch rest = row(passes.getLast(), results.getLast(), scratch);
      List<Vector> columns = new ArrayList<>();
      int taken = 0;
      for (AggregateCall call : node.calls()) {
        if (runsApart(call)) {
          Aggregate plain =
              new Aggregate(passes.get(taken), List.of(), List.of(overDistinct(call)));
          columns.add(row(plain, run(plain, results.get(taken++)), scratch).column(0));
        } else {
          columns.add(rest.column(columns.size() - taken));
        }
      }
      RowBuffer row = new RowBuffer(node.schema().types(), false, context.memory());
      row.append(Batch.of(1, columns.toArray(Vector[]::new)));
      return RowSource.of(row);
    }
  }

  private Source run(Aggregate aggregate, Source rows) {
    return Aggregation.run(List.of(aggregate), rows, context).getFirst();
  }

  private static boolean runsApart(AggregateCall call) {
    return call.distinct()
        && call.order().isEmpty()
        && !Accumulation.dependsOnOrder(call)
        && Accumulation.isMergeable(overDistinct(call));
  }

  /// What a call reads: its arguments, then its filter if it has one.
  private static List<Integer> columns(AggregateCall call) {
    return Stream.concat(call.args().stream(), Stream.of(call.filter()))
        .filter(column -> column >= 0)
        .distinct()
        .toList();
  }

  /// The call without DISTINCT, over its [#columns].
  private static AggregateCall overDistinct(AggregateCall call) {
    List<Integer> columns = columns(call);
    List<Integer> args = call.args().stream().map(columns::indexOf).toList();
    return new AggregateCall(
        call.function(), args, false, columns.indexOf(call.filter()), List.of(), call.result());
  }

  /// Takes the result of an aggregate without keys over, and copies its one row.
  private Batch row(Aggregate aggregate, Source result, Memory memory) {
    try (result) {
      RowBuffer row = new RowBuffer(aggregate.schema().types(), false, memory);
      try (Memory reading = memory.child();
          Cursor cursor = result.cursor(reading)) {
        cursor.start(0);
        row.append(Objects.requireNonNull(cursor.next()));
      }
      return row;
    }
  }
}

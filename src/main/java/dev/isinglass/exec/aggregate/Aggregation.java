package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Task;
import dev.isinglass.plan.physical.Aggregate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Hash aggregation in two steps.
///
/// Each worker first groups its own rows. While all their tables stay small, they are simply
/// merged. A table that outgrows the cache is emptied into partitions by key, which spill if they
/// must; a worker whose table did not shrink its input sends further rows there ungrouped, as it
/// does from the start for calls whose states cannot be merged. Each partition is then grouped on
/// its own.
final class Aggregation {
  private static final int LOCAL_GROUPS = 1 << 18;
  private static final long LOCAL_BYTES = 40L << 20;
  private static final long LOCAL_BYTES_UNDER_PRESSURE = 2L << 20;
  private static final int RESULT_SPLIT_ROWS = 8 * Batch.CAPACITY;

  private final Aggregate node;
  private final QueryContext context;
  private final boolean mergeable;
  private final Memory memory;
  private final GroupPartitions partitions;
  private final List<Local> locals = new ArrayList<>();

  private Aggregation(Aggregate node, QueryContext context) {
    this.node = node;
    this.context = context;
    this.mergeable = node.calls().stream().allMatch(Accumulation::isMergeable);
    this.memory = context.memory().child();
    this.partitions = new GroupPartitions(node, mergeable, memory, context);
  }

  /// Runs aggregates of one input in one pass over it. Takes the input over.
  static List<Source> run(List<Aggregate> nodes, Source input, QueryContext context) {
    List<Aggregation> all;
    try (input) {
      all = nodes.stream().map(node -> new Aggregation(node, context)).toList();
      Sink.drain(
          input,
          context,
          all.stream().anyMatch(Aggregation::isSerial) ? 1 : context.workers(),
          () -> {
            List<Sink> sinks = all.stream().map(Aggregation::newLocal).toList();
            return (split, batch) -> sinks.forEach(sink -> sink.accept(split, batch));
          });
    }
    return all.stream().map(Aggregation::finish).toList();
  }

  private boolean isSerial() {
    return (node.keys().isEmpty() && !mergeable)
        || node.calls().stream().anyMatch(Accumulation::dependsOnOrder);
  }

  private Sink newLocal() {
    locals.add(new Local());
    return locals.getLast();
  }

  private Source finish() {
    if (locals.stream().anyMatch(local -> local.writer != null)) {
      context.run(locals.stream().<Task>map(local -> local::emptyIntoPartitions).toList());
      return partitions;
    }
    GroupStates all = locals.getFirst().groups;
    for (Local local : locals.subList(1, locals.size())) {
      context.cancellation().check();
      local.groups.export(all::merge);
      local.groups.close();
    }
    all.seal(context);
    return results(all);
  }

  private Source results(GroupStates groups) {
    return new Source() {
      @Override
      public int splits() {
        return Math.ceilDiv(groups.size(), RESULT_SPLIT_ROWS);
      }

      @Override
      public Cursor cursor(Memory scratch) {
        Vector[] columns = Vector.allocate(node.schema().types(), scratch);
        return new RangeCursor(RESULT_SPLIT_ROWS, groups.size()) {
          @Override
          protected Batch read(int from, int count) {
            return groups.results(from, count, columns);
          }
        };
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }

  /// One worker's first step.
  private final class Local implements Sink {
    private GroupStates groups = new GroupStates(node, memory);
    private GroupPartitions.@Nullable Writer writer;
    private boolean grouping = mergeable || node.keys().isEmpty();
    private long rowsGrouped;

    @Override
    public void accept(int split, Batch batch) {
      if (!grouping) {
        writer().addRows(batch);
        return;
      }
      groups.add(batch);
      rowsGrouped += batch.size();
      if (!node.keys().isEmpty() && isFull()) {
        grouping = rowsGrouped > 3L * groups.size();
        rowsGrouped = 0;
        flush();
        groups = new GroupStates(node, memory);
      }
    }

    private boolean isFull() {
      long bytes = groups.bytes();
      return groups.size() > LOCAL_GROUPS - Batch.CAPACITY
          || bytes > LOCAL_BYTES
          || (bytes > LOCAL_BYTES_UNDER_PRESSURE && context.shouldSpillBefore(bytes));
    }

    private Task.Progress emptyIntoPartitions() {
      flush();
      writer().finish();
      return Task.Progress.DONE;
    }

    private void flush() {
      if (groups.size() > 0) {
        groups.export(writer()::addStates);
      }
      groups.close();
    }

    private GroupPartitions.Writer writer() {
      if (writer == null) {
        writer = partitions.writer();
      }
      return writer;
    }
  }
}

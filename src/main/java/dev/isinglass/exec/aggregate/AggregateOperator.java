package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Task;
import dev.isinglass.plan.physical.Aggregate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Hash aggregation in two steps.
///
/// Each worker first groups its own rows. While all their tables stay small, they are simply
/// merged. A table that outgrows the cache is emptied into partitions by key, which spill if they
/// must; a worker whose table did not shrink its input sends further rows there ungrouped, as it
/// does from the start for calls whose states cannot be merged. Each partition is then grouped on
/// its own.
public final class AggregateOperator implements Operator {
  private static final int LOCAL_GROUPS = 1 << 18;
  private static final long LOCAL_BYTES = 40L << 20;
  private static final long LOCAL_BYTES_UNDER_PRESSURE = 2L << 20;
  private static final int RESULT_SPLIT_ROWS = 8 * Batch.CAPACITY;

  private final Operator input;
  private final Aggregate node;
  private final QueryContext context;
  private final boolean mergeable;

  public AggregateOperator(Operator input, Aggregate node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.context = context;
    this.mergeable = node.calls().stream().allMatch(Accumulation::isMergeable);
  }

  @Override
  public Source open() {
    boolean serial =
        (node.keys().isEmpty() && !mergeable)
            || node.calls().stream().anyMatch(Accumulation::dependsOnOrder);
    Memory memory = context.memory().child();
    GroupPartitions partitions = new GroupPartitions(node, mergeable, memory, context);
    List<Local> locals;
    try (Source source = input.open()) {
      locals =
          Sink.drain(
              source, context, serial ? 1 : context.workers(), () -> new Local(partitions, memory));
    }
    if (locals.stream().anyMatch(local -> local.writer != null)) {
      context.run(locals.stream().<Task>map(local -> local::emptyIntoPartitions).toList());
      return partitions;
    }
    Groups all = locals.getFirst().groups;
    for (Local local : locals.subList(1, locals.size())) {
      context.cancellation().check();
      local.groups.export(all::merge);
      local.groups.close();
    }
    all.seal(context);
    return results(all, memory);
  }

  private Source results(Groups groups, Memory memory) {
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
    private final GroupPartitions partitions;
    private final Memory memory;
    private Groups groups;
    private GroupPartitions.@Nullable Writer writer;
    private boolean grouping = mergeable || node.keys().isEmpty();
    private long rowsGrouped;

    Local(GroupPartitions partitions, Memory memory) {
      this.partitions = partitions;
      this.memory = memory;
      this.groups = new Groups(node, memory);
    }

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
        groups = new Groups(node, memory);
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

package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Task;
import dev.isinglass.plan.physical.RowCount;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Hash aggregation in two steps.
///
/// Each worker first groups its own rows. While all their tables stay small, they are simply
/// merged. A table that outgrows the cache is emptied into partitions by key, which spill if they
/// must. A worker whose table does not shrink its input sends further rows there ungrouped, as it
/// does from the start for calls whose states cannot be merged. Each partition is then grouped on
/// its own.
final class Aggregation {
  private static final int LOCAL_GROUPS = 1 << 18;
  private static final long LOCAL_BYTES = 40L << 20;
  private static final long LOCAL_BYTES_UNDER_PRESSURE = 2L << 20;

  /// A group's values for a percentile travel as one state, which is copied a few times on its way.
  private static final long LOCAL_VALUE_BYTES = 4L << 20;

  /// Grouping early pays if it leaves fewer groups than one in so many rows.
  private static final int WORTHWHILE_REDUCTION = 3;

  /// The size from which a table's growth says where it is heading.
  private static final int TELLING_GROUPS = 1 << 15;

  private static final int RESULT_SPLIT_ROWS = 8 * Batch.CAPACITY;

  private final Grouping grouping;
  private final QueryContext context;
  private final boolean partial;
  private final Memory memory;
  private final GroupPartitions partitions;
  private final List<Local> locals = new ArrayList<>();

  Aggregation(Grouping grouping, QueryContext context) {
    this.grouping = grouping;
    this.context = context;
    this.partial = grouping.isPartial();
    this.memory = context.memory().child();
    this.partitions = new GroupPartitions(grouping, memory, context);
  }

  /// How many workers may bring an intake's rows.
  int workers(int intake) {
    boolean serial =
        (grouping.keys() == 0 && !partial)
            || grouping.intakes().get(intake).calls().values().stream()
                .anyMatch(Accumulation::dependsOnOrder);
    return serial ? 1 : context.workers();
  }

  /// Makes each worker's sink for the source of an intake. Intakes come one after another.
  Supplier<Sink> sinks(int intake) {
    Iterator<Local> earlier = List.copyOf(locals).iterator();
    return () -> {
      if (earlier.hasNext()) {
        return new Inlet(earlier.next(), intake);
      }
      locals.add(new Local());
      return new Inlet(locals.getLast(), intake);
    };
  }

  /// One worker's sink for states that [GroupStates#export] made elsewhere, in place of intakes.
  Sink stateSink() {
    Local local = new Local();
    locals.add(local);
    return (_, states) -> {
      local.groups.merge(states);
      if (local.isFull()) {
        local.flush();
        local.groups = new GroupStates(grouping, memory, context);
      }
    };
  }

  /// The results, after the last intake.
  Source finish() {
    if (locals.stream().anyMatch(local -> local.writer != null)) {
      context.run(locals.stream().<Task>map(local -> local::emptyIntoPartitions).toList());
      partitions.seal();
      return partitions;
    }
    GroupStates all = locals.getFirst().groups;
    for (Local local : locals.subList(1, locals.size())) {
      context.cancellation().check();
      if (partial) { // Else no row came, or it would be in the partitions.
        local.groups.export(all::merge);
      }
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
        GroupStates.Results results = new GroupStates.Results(grouping, scratch);
        return new RangeCursor(RESULT_SPLIT_ROWS, groups.size()) {
          @Override
          protected Batch read(int from, int count) {
            return results.of(groups, from, count);
          }
        };
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }

  /// Decides for one worker whether the rows of an intake go to its table or straight to the
  /// partitions.
  private final class Inlet implements Sink {
    private final Local local;
    private final int number;
    private final Intake intake;

    /// The rows that a table may take, if it keeps their values.
    private final long mostRows;

    private final KeySample passed = new KeySample();
    private boolean groupsEarly = partial || grouping.keys() == 0;

    /// Whether the keys have shown that they do repeat, after they seemed not to.
    private boolean resumed;

    /// The rows since the table was emptied.
    private long rows;

    Inlet(Local local, int number) {
      this.local = local;
      this.number = number;
      this.intake = grouping.intakes().get(number);
      long percentiles =
          intake.calls().values().stream().filter(call -> !Accumulation.isMergeable(call)).count();
      long bytes = Math.min(LOCAL_VALUE_BYTES, memory.pool().limit() / 32 / context.workers());
      this.mostRows =
          percentiles == 0 ? Long.MAX_VALUE : bytes / Percentile.BYTES_PER_VALUE / percentiles;
    }

    @Override
    public void accept(int split, Batch batch) {
      rows += batch.size();
      if (groupsEarly) {
        group(intake.view(batch));
      } else {
        pass(intake.view(batch));
      }
    }

    private void group(Batch batch) {
      int before = local.groups.size();
      local.groups.add(intake, batch);
      int size = local.groups.size();
      boolean pays = grouping.keys() == 0 || rows > (long) WORTHWHILE_REDUCTION * size;
      if (partial
          && (rows > mostRows
              || local.isFull()
              || (!pays && !resumed && willFill(size, size - before, batch.size())))) {
        groupsEarly = pays;
        rows = 0;
        local.flush();
        local.groups = new GroupStates(grouping, memory, context);
      }
    }

    /// If keys are drawn evenly, the share of rows that find theirs is the share of keys seen.
    private boolean willFill(int size, int freshRows, int batchRows) {
      // Tables that end small are merged faster than partitioned, however unique their keys.
      boolean endsSoon =
          !grouping.input().equals(RowCount.UNKNOWN) && grouping.input().rows() <= LOCAL_GROUPS;
      return size >= Math.max(TELLING_GROUPS, endsSoon ? LOCAL_GROUPS / context.workers() : 0)
          && (long) size * batchRows > (long) LOCAL_GROUPS * (batchRows - freshRows);
    }

    /// Keys that come in a cycle look unique until its second round.
    private void pass(Batch batch) {
      local.writer().addRows(number, batch, passed);
      long keys = passed.distinctKeys();
      if (partial
          && !resumed
          && keys < LOCAL_GROUPS
          && rows > WORTHWHILE_REDUCTION * Math.max(keys, TELLING_GROUPS)) {
        groupsEarly = true;
        resumed = true;
        rows = 0;
      }
    }
  }

  /// One worker's first step.
  private final class Local {
    private GroupStates groups = new GroupStates(grouping, memory, context);
    private GroupPartitions.@Nullable Writer writer;

    private boolean isFull() {
      long bytes = groups.bytes();
      return grouping.keys() > 0
          && (groups.size() > LOCAL_GROUPS - Batch.CAPACITY
              || bytes > LOCAL_BYTES
              || (bytes > LOCAL_BYTES_UNDER_PRESSURE && context.shouldSpillBefore(bytes)));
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

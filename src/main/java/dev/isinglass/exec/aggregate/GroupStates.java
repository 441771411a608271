package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.hash.GroupKeys;
import dev.isinglass.exec.spill.MappedBlocks;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.expr.aggregate.RowsByGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A hash table of groups with the state of each aggregate. For one worker, until it is sealed.
final class GroupStates implements AutoCloseable {
  /// From this many calls on, ordering a batch by group costs less than it saves.
  private static final int WORTH_ARRANGING = 3;

  private final Grouping grouping;
  private final Memory memory;
  private final @Nullable GroupKeys table;
  private final Vector[] incomingKeys;
  private final Accumulation[] calls;
  private final int[] ids = new int[Batch.CAPACITY];
  private @Nullable RowsByGroup byGroup;

  GroupStates(Grouping grouping, Memory parent, QueryContext context) {
    this.grouping = grouping;
    this.memory = parent.child();
    this.table = grouping.keys() == 0 ? null : new GroupKeys(grouping.keyTypes(), memory);
    this.incomingKeys = new Vector[grouping.keys()];
    this.calls = new Accumulation[grouping.resultTypes().size() - grouping.keys()];
    // No partitioning divides the values of one group.
    Memory values = MappedBlocks.scope(memory, context);
    for (Intake intake : grouping.intakes()) {
      intake
          .calls()
          .forEach(
              (number, call) ->
                  calls[number] =
                      new Accumulation(
                          call, intake.types(), Accumulation.isMergeable(call) ? memory : values));
    }
    grow();
  }

  int size() {
    return table == null ? 1 : table.size();
  }

  long bytes() {
    return memory.used();
  }

  /// Makes room for about this many groups.
  void reserve(int groups) {
    if (table != null) {
      table.reserve(groups);
    }
  }

  /// Takes rows with the columns of an intake.
  void add(Intake intake, Batch batch) {
    findGroups(batch);
    RowsByGroup arranged = null;
    if (table != null
        && size() <= RowsByGroup.MOST_GROUPS
        && intake.calls().size() >= WORTH_ARRANGING) {
      byGroup = byGroup == null ? new RowsByGroup() : byGroup;
      byGroup.arrange(ids, batch.size(), size());
      arranged = byGroup;
    }
    for (int number : intake.calls().keySet()) {
      calls[number].add(batch, ids, table == null, arranged);
    }
  }

  /// The columns of [#export]'s batches: the keys, then each call's state.
  List<DataType> stateTypes() {
    List<DataType> types = new ArrayList<>(grouping.keyTypes());
    for (Accumulation call : calls) {
      types.addAll(partial(call).stateTypes());
    }
    return types;
  }

  /// Takes rows that another table exported.
  void merge(Batch states) {
    findGroups(states);
    int next = grouping.keys();
    for (Accumulation call : calls) {
      Vector[] own = new Vector[partial(call).stateTypes().size()];
      for (int index = 0; index < own.length; index++) {
        own[index] = states.column(next++);
      }
      partial(call).merge(own, ids, states.size());
    }
  }

  /// Hands every group's key and state to `consumer`, a batch at a time.
  void export(Consumer<Batch> consumer) {
    try (Memory scratch = memory.child()) {
      Vector[] columns = Vector.allocate(stateTypes(), scratch);
      for (int from = 0; from < size(); from += Batch.CAPACITY) {
        int count = Math.min(Batch.CAPACITY, size() - from);
        for (int key = 0; table != null && key < grouping.keys(); key++) {
          table.read(key, from, count, columns[key]);
        }
        int first = grouping.keys();
        for (Accumulation call : calls) {
          int end = first + partial(call).stateTypes().size();
          partial(call).export(from, count, Arrays.copyOfRange(columns, first, end));
          first = end;
        }
        consumer.accept(Batch.of(count, columns));
      }
    }
  }

  /// Ends the input.
  void seal(Workers workers) {
    for (Accumulation call : calls) {
      call.seal(workers);
    }
  }

  /// One worker's view of the results of sealed tables. Keys are copied only when asked for, which
  /// a top-k by some aggregate rarely does.
  static final class Results extends LazyBatch {
    private final Grouping grouping;
    private final Vector[] columns;
    private @Nullable GroupKeys keys;
    private int from;

    Results(Grouping grouping, Memory memory) {
      super(memory);
      this.grouping = grouping;
      this.columns = Vector.allocate(grouping.resultTypes(), memory);
    }

    Batch of(GroupStates groups, int from, int count) {
      this.keys = groups.table;
      this.from = from;
      restart(count);
      for (int number = 0; number < groups.calls.length; number++) {
        groups.calls[number].accumulator().finish(from, count, columns[grouping.keys() + number]);
      }
      return this;
    }

    @Override
    protected Vector compute(int index) {
      if (index < grouping.keys()) {
        Objects.requireNonNull(keys).read(index, from, size(), columns[index]);
      }
      return columns[index];
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  private void findGroups(Batch batch) {
    if (table != null) {
      Arrays.setAll(incomingKeys, batch::column);
      table.insert(incomingKeys, batch.size(), ids);
      grow();
    }
  }

  private void grow() {
    for (Accumulation call : calls) {
      call.accumulator().grow(size());
    }
  }

  private static Accumulator.Partial partial(Accumulation call) {
    return (Accumulator.Partial) call.accumulator();
  }
}

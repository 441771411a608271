package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.hash.Partitioner;
import dev.isinglass.exec.spill.PartitionedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The second step of a large aggregation: rows and partial states by partition. As a source it
/// groups one partition in each split, or a few if they are small.
final class GroupPartitions implements Source {
  /// Rows of about this size make a table that fits the cache, and is worth setting up.
  private static final long SPLIT_BYTES = 256 << 10;

  private final Grouping grouping;
  private final Memory memory;
  private final QueryContext context;

  /// The rows of each intake, and last the states.
  private final List<PartitionedRows> stores = new ArrayList<>();

  private final int states;
  private final List<Integer> keys;
  private int partitionsPerSplit = 1;

  /// Takes `memory` over.
  GroupPartitions(Grouping grouping, Memory memory, QueryContext context) {
    this.grouping = grouping;
    this.memory = memory;
    this.context = context;
    this.keys = IntStream.range(0, grouping.keys()).boxed().toList();
    this.states = grouping.intakes().size();
    grouping.intakes().forEach(intake -> addStore(intake.types()));
    try (GroupStates sample = new GroupStates(grouping, memory, context)) {
      addStore(grouping.isPartial() ? sample.stateTypes() : List.of());
    }
  }

  private void addStore(List<DataType> types) {
    stores.add(new PartitionedRows(types, Partitioner.PARTITIONS, context));
    memory.onClose(stores.getLast()::close);
  }

  Writer writer() {
    return new Writer();
  }

  /// One worker's way in.
  final class Writer {
    private final Partitioner partitioner = new Partitioner(memory);
    private final List<PartitionedRows.Writer> writers =
        stores.stream().map(PartitionedRows::writer).toList();

    /// Also shows the rows' keys to `sample`.
    void addRows(int intake, Batch batch, KeySample sample) {
      writers.get(intake).append(batch, partitioner.partition(batch, keys));
      sample.add(partitioner.hashes(), batch.size());
    }

    void addStates(Batch batch) {
      writers.get(states).append(batch, partitioner.partition(batch, keys));
    }

    void finish() {
      writers.forEach(PartitionedRows.Writer::finish);
    }
  }

  /// Ends the input, once all writers have finished.
  void seal() {
    long wanted = stores.stream().mapToLong(PartitionedRows::bytes).sum() / SPLIT_BYTES;
    int splits = Math.clamp(Math.max(wanted, 4L * context.workers()), 1, Partitioner.PARTITIONS);
    partitionsPerSplit = Integer.highestOneBit(Partitioner.PARTITIONS / splits);
  }

  @Override
  public int splits() {
    return Partitioner.PARTITIONS / partitionsPerSplit;
  }

  @Override
  public Cursor cursor(Memory scratch) {
    return new SplitGrouper(scratch);
  }

  @Override
  public void close() {
    memory.close();
  }

  private final class SplitGrouper implements Cursor {
    private final Memory scratch;
    private final List<Cursor> cursors;
    private final GroupStates.Results results;
    private @Nullable GroupStates groups;

    /// What is being read, and where that ends, counting each store of each partition.
    private int reading;

    private int end;
    private int delivered;

    /// A hash gives every split about as many groups as the last.
    private int lastSize;

    SplitGrouper(Memory scratch) {
      this.scratch = scratch;
      this.cursors = stores.stream().map(store -> store.cursor(scratch)).toList();
      this.results = new GroupStates.Results(grouping, scratch);
    }

    @Override
    public void start(int split) {
      delivered = 0;
      reading = split * partitionsPerSplit * stores.size();
      end = reading + partitionsPerSplit * stores.size();
      cursors.getFirst().start(reading / stores.size());
    }

    @Override
    public @Nullable Batch next() {
      if (reading < end) {
        absorb();
        return Batch.of(0);
      }
      if (groups == null) {
        return null;
      }
      int count = Math.min(Batch.CAPACITY, groups.size() - delivered);
      if (count == 0) {
        lastSize = groups.size();
        groups.close();
        groups = null;
        return null;
      }
      delivered += count;
      return results.of(groups, delivered - count, count);
    }

    /// Takes in about a batch of rows.
    private void absorb() {
      for (int rows = 0; rows < Batch.CAPACITY && reading < end; ) {
        int store = reading % stores.size();
        Batch piece = cursors.get(store).next();
        if (piece == null) {
          advance();
        } else if (store == states) {
          table().merge(piece);
          return; // One state may hold many values.
        } else {
          table().add(grouping.intakes().get(store), piece);
          rows += piece.size();
        }
      }
    }

    private void advance() {
      if (++reading < end) {
        cursors.get(reading % stores.size()).start(reading / stores.size());
      } else if (groups != null) {
        groups.seal(context.inline());
      }
    }

    private GroupStates table() {
      if (groups == null) {
        groups = new GroupStates(grouping, scratch, context);
        groups.reserve(lastSize);
      }
      return groups;
    }
  }
}

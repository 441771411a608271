package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.hash.Partitioner;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.Aggregate;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The second step of a large aggregation: rows and partial states by partition. As a source it
/// groups one partition in each split.
final class GroupPartitions implements Source {
  private final Aggregate node;
  private final Memory memory;
  private final PartitionedRows rows;
  private final PartitionedRows states;
  private final List<Integer> stateKeys;
  private final Workers ownThread;

  /// Takes `memory` over.
  GroupPartitions(Aggregate node, boolean mergeable, Memory memory, QueryContext context) {
    this.node = node;
    this.memory = memory;
    this.ownThread = Workers.inline(context.cancellation()::check);
    this.stateKeys = IntStream.range(0, node.keys().size()).boxed().toList();
    this.rows = new PartitionedRows(node.input().schema().types(), Partitioner.PARTITIONS, context);
    try (GroupStates sample = new GroupStates(node, memory)) {
      this.states =
          new PartitionedRows(
              mergeable ? sample.stateTypes() : List.of(), Partitioner.PARTITIONS, context);
    }
    memory.onClose(rows::close);
    memory.onClose(states::close);
  }

  Writer writer() {
    return new Writer();
  }

  /// One worker's way in.
  final class Writer {
    private final Partitioner partitioner = new Partitioner(memory);
    private final PartitionedRows.Writer rowWriter = rows.writer();
    private final PartitionedRows.Writer stateWriter = states.writer();

    void addRows(Batch batch) {
      rowWriter.append(batch, partitioner.partition(batch, node.keys()));
    }

    void addStates(Batch batch) {
      stateWriter.append(batch, partitioner.partition(batch, stateKeys));
    }

    void finish() {
      rowWriter.finish();
      stateWriter.finish();
    }
  }

  @Override
  public int splits() {
    return Partitioner.PARTITIONS;
  }

  @Override
  public Cursor cursor(Memory scratch) {
    Cursor rowCursor = rows.cursor(scratch);
    Cursor stateCursor = states.cursor(scratch);
    Vector[] columns = Vector.allocate(node.schema().types(), scratch);
    return new Cursor() {
      private @Nullable GroupStates groups;

      // The next group to deliver, or -1 while the partition is being read.
      private int delivered;

      // A hash gives every partition about as many groups as the last.
      private int lastSize;

      @Override
      public void start(int split) {
        delivered = -1;
        rowCursor.start(split);
        stateCursor.start(split);
        if (rows.rows(split) + states.rows(split) > 0) {
          groups = new GroupStates(node, scratch);
          groups.reserve(lastSize);
        }
      }

      @Override
      public @Nullable Batch next() {
        if (groups == null) {
          return null;
        }
        if (delivered < 0) {
          absorb(groups);
          return Batch.of(0);
        }
        int count = Math.min(Batch.CAPACITY, groups.size() - delivered);
        if (count == 0) {
          lastSize = groups.size();
          groups.close();
          groups = null;
          return null;
        }
        delivered += count;
        return groups.results(delivered - count, count, columns);
      }

      private void absorb(GroupStates into) {
        Batch piece = stateCursor.next();
        if (piece != null) {
          into.merge(piece);
          return;
        }
        piece = rowCursor.next();
        if (piece != null) {
          into.add(piece);
        } else {
          into.seal(ownThread);
          delivered = 0;
        }
      }
    };
  }

  @Override
  public void close() {
    memory.close();
  }
}

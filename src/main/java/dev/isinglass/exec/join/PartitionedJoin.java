package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.Join;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A join of two inputs that were partitioned alike; each split joins one partition in memory.
final class PartitionedJoin implements Source {
  private final Join node;
  private final PartitionedRows left;
  private final PartitionedRows right;
  private final QueryContext context;
  private final Matching.Maker maker;

  /// Takes both inputs over.
  PartitionedJoin(Matching.Maker maker, PartitionedRows left, PartitionedRows right) {
    this.node = maker.node();
    this.left = left;
    this.right = right;
    this.context = maker.context();
    this.maker = maker;
  }

  @Override
  public int splits() {
    return left.splits();
  }

  @Override
  public Cursor cursor(Memory memory) {
    Cursor leftRows = left.cursor(memory);
    Cursor rightRows = right.cursor(memory);
    return new Cursor() {
      private @Nullable Memory scope;
      private Supplier<@Nullable Batch> stage = () -> null;

      @Override
      public void start(int split) {
        close();
        Memory own = memory.child();
        scope = own;
        leftRows.start(split);
        rightRows.start(split);
        RowBuffer collected = new RowBuffer(node.right().schema().types(), false, own);
        collected.reserve(right.rows(split));
        stage = () -> collect(collected, own);
      }

      @Override
      public @Nullable Batch next() {
        return stage.get();
      }

      private Batch collect(RowBuffer collected, Memory own) {
        Batch piece = rightRows.next();
        if (piece != null) {
          collected.append(piece);
        } else {
          JoinTable table = new JoinTable(node, collected, own, context.cancellation());
          Probe probe = new Probe(maker.ofPart(table), null, own);
          stage = () -> probe(probe, table, own);
        }
        return Batch.of(0);
      }

      private Batch probe(Probe probe, JoinTable table, Memory own) {
        Batch joined = probe.next(leftRows);
        if (joined == null) {
          stage = new RightRemainder(node, table, own)::next;
          return Batch.of(0);
        }
        return joined;
      }

      @Override
      public void close() {
        if (scope != null) {
          scope.close();
        }
      }
    };
  }

  @Override
  public void close() {
    left.close();
    right.close();
  }
}

package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.Join;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A join of two inputs that were partitioned alike; each split joins one partition.
///
/// No hash spreads the rows of one key, so a partition's right rows may not fit in memory. They are
/// then taken a block at a time, and the left rows are read again for each block.
final class PartitionedJoin implements Source {
  private static final long SMALLEST_BLOCK_BYTES = 2 << 20;
  private static final long LARGEST_BLOCK_BYTES = 3L << 30;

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
    return new Blocks(memory);
  }

  private final class Blocks implements Cursor {
    private final List<DataType> types = node.right().schema().types();
    private final Memory memory;
    private final Cursor leftRows;
    private final Cursor rightRows;

    /// What the earlier blocks have found for each left row.
    private final Buffer verdicts;

    private @Nullable Memory scope;
    private Supplier<@Nullable Batch> stage = () -> null;
    private int split;
    private long rightRowsLeft;
    private boolean severalBlocks;

    Blocks(Memory memory) {
      this.memory = memory;
      this.leftRows = left.cursor(memory);
      this.rightRows = right.cursor(memory);
      this.verdicts = memory.buffer();
    }

    @Override
    public void start(int partition) {
      split = partition;
      rightRows.start(split);
      rightRowsLeft = right.rows(split);
      severalBlocks = false;
      verdicts.free();
      startBlock();
    }

    @Override
    public @Nullable Batch next() {
      return stage.get();
    }

    private void startBlock() {
      close();
      Memory own = memory.child();
      scope = own;
      long free = memory.pool().limit() - memory.pool().used();
      long room =
          Math.clamp(free / (context.workers() + 1), SMALLEST_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
      RowBuffer block = new RowBuffer(types, false, own);
      block.reserve(
          Math.min(
              rightRowsLeft, room / (2 * RowBuffer.fixedWidth(types) + JoinTable.BYTES_PER_ROW)));
      stage = () -> collect(block, room, own);
    }

    private Batch collect(RowBuffer block, long room, Memory own) {
      // A column that grows is briefly held twice.
      if (rightRowsLeft > 0
          && 2 * block.byteSize() + (long) block.size() * JoinTable.BYTES_PER_ROW < room) {
        Batch piece = Objects.requireNonNull(rightRows.next());
        block.append(piece);
        rightRowsLeft -= piece.size();
        return Batch.of(0);
      }
      JoinTable table = new JoinTable(node, block, own, context.cancellation());
      Verdicts earlier = null;
      if (JoinTypes.judgesLeft(node.type()) && (severalBlocks || rightRowsLeft > 0)) {
        if (!severalBlocks) {
          verdicts.reset(left.rows(split)).fill(0, left.rows(split), 0);
          severalBlocks = true;
        }
        earlier = new Verdicts(verdicts, 0, rightRowsLeft == 0);
      }
      Probe probe = new Probe(maker.ofPart(table), earlier, own);
      leftRows.start(split);
      stage = () -> probe(probe, table, own);
      return Batch.of(0);
    }

    private Batch probe(Probe probe, JoinTable table, Memory own) {
      Batch joined = probe.next(leftRows);
      if (joined != null) {
        return joined;
      }
      RightRemainder remainder = new RightRemainder(node, table, own);
      stage = () -> finishBlock(remainder);
      return Batch.of(0);
    }

    private @Nullable Batch finishBlock(RightRemainder remainder) {
      Batch rest = remainder.next();
      if (rest != null || rightRowsLeft == 0) {
        return rest;
      }
      startBlock();
      return Batch.of(0);
    }

    @Override
    public void close() {
      if (scope != null) {
        scope.close();
      }
    }
  }

  @Override
  public void close() {
    left.close();
    right.close();
  }
}

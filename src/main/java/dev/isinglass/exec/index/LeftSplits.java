package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.RowCount;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Cuts an indexed join's left rows into other splits, in the same order: long enough to fill a
/// chunk, and enough of them for all workers.
final class LeftSplits {
  /// A search costs far more for each row than reading it, so even a small input is worth sharing.
  private static final long FEWEST_TO_SHARE = 2L * Batch.CAPACITY;

  private static final long MOST_TO_SHARE = 1 << 22;

  /// Assumed of a split about which nothing is known.
  private static final long USUAL_SPLIT_ROWS = 1 << 16;

  private LeftSplits() {}

  /// Takes the source over.
  static Source arrange(Source left, PlanNode node, long chunkRows, QueryContext context) {
    int splits = left.splits();
    int workers = context.workers();
    RowCount estimate = left.rows() >= 0 ? RowCount.exact(left.rows()) : RowCount.of(node);
    if (splits < workers) {
      boolean fits = estimate.rows() >= FEWEST_TO_SHARE && estimate.rows() <= MOST_TO_SHARE;
      return fits ? shared(left, node.schema().types(), context) : left;
    }
    long rows = estimate.equals(RowCount.UNKNOWN) ? splits * USUAL_SPLIT_ROWS : estimate.rows();
    long groups =
        workers * Math.max(1, Math.ceilDiv(rows, workers * Math.max(1, 3 * chunkRows / 2)));
    boolean inTurn = IntStream.range(0, splits).allMatch(turn -> left.splitToVisit(turn) == turn);
    return groups < splits && inTurn ? new Grouped(left, (int) groups) : left;
  }

  private static Source shared(Source left, List<DataType> types, QueryContext context) {
    RowBuffer rows = new RowBuffer(types, true, context.memory());
    IsinglassException failure = null;
    try (Exchange input = new Exchange(left, types, Exchange.PROMPT_CHUNKS, true, context)) {
      while (true) {
        Batch batch;
        try {
          batch = input.next();
        } catch (IsinglassException thrown) {
          context.cancellation().check();
          failure = thrown;
          break;
        }
        if (batch == null) {
          break;
        }
        rows.append(batch);
        if (context.shouldSpillBefore(4 * rows.byteSize()) || rows.byteSize() > 1 << 29) {
          return PartitionedRows.resume(rows, input, types, context);
        }
      }
    }
    left.close();
    return new Shared(rows, Math.max(1, Math.ceilDiv(rows.size(), context.workers())), failure);
  }

  /// Rows in memory, and after them the error that ended their input, if one did.
  private record Shared(RowBuffer collected, int splitRows, @Nullable IsinglassException failure)
      implements Source {
    @Override
    public int splits() {
      return Math.ceilDiv(collected.size(), splitRows) + (failure == null ? 0 : 1);
    }

    @Override
    public Cursor cursor(Memory memory) {
      SlicedBatch slice = new SlicedBatch(memory);
      Cursor rows =
          new RangeCursor(splitRows, collected.size()) {
            @Override
            protected Batch read(int from, int count) {
              return slice.slice(collected, from, count);
            }
          };
      return new Cursor() {
        @Override
        public void start(int split) {
          if (failure != null && split == splits() - 1) {
            throw failure;
          }
          rows.start(split);
        }

        @Override
        public @Nullable Batch next() {
          return rows.next();
        }
      };
    }

    @Override
    public void close() {
      collected.close();
    }
  }

  /// Runs of another source's splits.
  private static final class Grouped implements Source {
    private final Source input;
    private final int[] starts;

    Grouped(Source input, int groups) {
      long splits = input.splits();
      this.input = input;
      this.starts =
          IntStream.rangeClosed(0, input.splits())
              .filter(
                  split ->
                      split % splits == 0
                          || split * (long) groups / splits != (split - 1L) * groups / splits
                          || input.followsEarlierSplits(split))
              .toArray();
    }

    @Override
    public int splits() {
      return starts.length - 1;
    }

    @Override
    public boolean followsEarlierSplits(int split) {
      return input.followsEarlierSplits(starts[split]);
    }

    @Override
    public Cursor cursor(Memory memory) {
      Cursor rows = input.cursor(memory);
      return new Cursor() {
        private int next;
        private int end;

        @Override
        public void start(int split) {
          next = starts[split];
          end = starts[split + 1];
          rows.start(next++);
        }

        @Override
        public @Nullable Batch next() {
          Batch batch = rows.next();
          if (batch != null || next == end) {
            return batch;
          }
          rows.start(next++);
          return Batch.of(0);
        }

        @Override
        public void close() {
          rows.close();
        }
      };
    }

    @Override
    public void close() {
      input.close();
    }
  }
}

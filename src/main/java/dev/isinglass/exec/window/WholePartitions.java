package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.SeekableSource;
import dev.isinglass.exec.Source;
import dev.isinglass.expr.function.RowOrder;
import dev.isinglass.plan.physical.Window;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Sorted rows, cut so that no partition spans two splits. It takes the source over.
abstract class WholePartitions implements Source {
  private static final int SPLIT_ROWS = 16 * Batch.CAPACITY;

  final Source source;

  private WholePartitions(Source source) {
    this.source = source;
  }

  static Source of(Source sorted, Window node) {
    int keys = Set.copyOf(node.partition()).size();
    if (sorted.keysKeptTogether() <= keys) {
      return sorted;
    }
    return sorted instanceof SeekableSource seekable && keys > 0
        ? new Recut(seekable, node)
        : new Joined(sorted);
  }

  @Override
  public long rows() {
    return source.rows();
  }

  @Override
  public void close() {
    source.close();
  }

  /// Each split has the partitions that begin in its share of the rows.
  private static final class Recut extends WholePartitions {
    private final SeekableSource rows;
    private final Window node;
    private final int count;

    Recut(SeekableSource rows, Window node) {
      super(rows);
      this.rows = rows;
      this.node = node;
      this.count = Math.toIntExact(rows.rows());
    }

    @Override
    public int splits() {
      return Math.ceilDiv(count, SPLIT_ROWS);
    }

    @Override
    public int keysKeptTogether() {
      return Set.copyOf(node.partition()).size();
    }

    @Override
    public Cursor cursor(Memory memory) {
      RangeCursor cursor = rows.cursor(memory);
      Vector[] key =
          Vector.allocate(node.input().schema().select(node.partition()).types(), memory);
      return new Cursor() {
        @Override
        public void start(int split) {
          int from = split * SPLIT_ROWS;
          int to = from + Math.min(SPLIT_ROWS, count - from);
          int first = split == 0 ? 0 : firstStart(from, to);
          cursor.seek(first, first == to ? to : firstStart(to, count));
        }

        @Override
        public @Nullable Batch next() {
          return cursor.next();
        }

        @Override
        public void close() {
          cursor.close();
        }

        // The first row from `from` on that begins a partition, or `to` if none before it does.
        private int firstStart(int from, int to) {
          Batch before = row(from - 1);
          for (int index = 0; index < key.length; index++) {
            key[index].clear();
            Copy.append(before.column(node.partition().get(index)), 0, 1, key[index]);
          }
          int low = from;
          for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (hasKey(row(middle))) {
              low = middle + 1;
            } else {
              high = middle;
            }
          }
          return low;
        }

        private Batch row(int number) {
          cursor.seek(number, number + 1);
          return Objects.requireNonNull(cursor.next());
        }

        private boolean hasKey(Batch row) {
          return IntStream.range(0, key.length)
              .allMatch(i -> RowOrder.same(key[i], 0, row.column(node.partition().get(i)), 0));
        }
      };
    }
  }

  /// All splits as one.
  private static final class Joined extends WholePartitions {
    Joined(Source source) {
      super(source);
    }

    @Override
    public int splits() {
      return Math.min(1, source.splits());
    }

    @Override
    public long rows(int split) {
      return source.rows();
    }

    @Override
    public int keysKeptTogether() {
      return 0;
    }

    @Override
    public Cursor cursor(Memory memory) {
      Cursor cursor = source.cursor(memory);
      return new Cursor() {
        private int split;

        @Override
        public void start(int only) {
          cursor.start(0);
        }

        @Override
        public @Nullable Batch next() {
          Batch batch = cursor.next();
          if (batch != null || ++split == source.splits()) {
            return batch;
          }
          cursor.start(split);
          return Batch.of(0);
        }

        @Override
        public void close() {
          cursor.close();
        }
      };
    }
  }
}

package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.exec.stream.Places;
import dev.isinglass.plan.physical.Shortlist;
import dev.isinglass.plan.physical.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Drops the rows that enough others of their partition are known to beat.
///
/// Each worker keeps, for each partition, a heap of the best key prefixes that it has seen. It
/// enters a long stretch of rows before it judges any of them: in a file that is in the order of
/// time, every row is the latest so far.
public record ShortlistOperator(Operator input, Shortlist node, QueryContext context)
    implements Operator {
  private static final int STRETCH_ROWS = 32 * Batch.CAPACITY;
  private static final long STRETCH_BYTES = 8 << 20;

  /// With more prefixes than this, the heaps must drop half of the rows to be worth keeping.
  private static final long CACHED_PREFIXES = 1 << 17;

  @Override
  public Source open() {
    Source source = Places.after(node.schema().size(), input.open());
    return new Source() {
      @Override
      public int splits() {
        return source.splits();
      }

      @Override
      public boolean followsEarlierSplits(int split) {
        return source.followsEarlierSplits(split);
      }

      @Override
      public Cursor cursor(Memory memory) {
        return new Judge(source.cursor(memory), memory);
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  private final class Judge implements Cursor {
    private final Cursor cursor;
    private final List<DataType> types = node.schema().types();
    private final SortKey key =
        Objects.requireNonNullElse(node.key(), new SortKey(types.size(), false, false));
    private final long stretchBytes;
    private final Memory memory;
    private final @Nullable KeyTable table;
    private final Vector[] keys = new Vector[node.partition().size()];
    private final int[] ids = new int[Batch.CAPACITY];
    private final long[] prefixes = new long[Batch.CAPACITY];
    private final SelectedBatch output;

    /// `node.count()` prefixes for each partition, the worst first.
    private final Buffer heaps;

    private final Buffer idOfRow;
    private final Buffer prefixOfRow;
    private RowBuffer stretch;
    private int partitions;
    private int judged;
    private boolean judging;
    private boolean splitEnded;
    private boolean givenUp;
    private long seen;
    private long passed;

    Judge(Cursor cursor, Memory parent) {
      this.cursor = cursor;
      this.output = new SelectedBatch(parent);
      this.memory = parent.child();
      this.stretchBytes = Math.min(STRETCH_BYTES, memory.pool().limit() / 64 / context.workers());
      this.table =
          keys.length == 0
              ? null
              : new KeyTable(node.schema().select(node.partition()).types(), memory);
      this.heaps = memory.buffer();
      this.idOfRow = memory.buffer();
      this.prefixOfRow = memory.buffer();
      this.stretch = new RowBuffer(types, true, memory);
    }

    @Override
    public void start(int split) {
      cursor.start(split);
      splitEnded = false;
    }

    @Override
    public @Nullable Batch next() {
      if (judging && judged < stretch.size()) {
        return judge();
      }
      if (judging) {
        judging = false;
        stretch.close();
        stretch = new RowBuffer(types, true, memory);
        if (((long) partitions * node.count() > CACHED_PREFIXES && 2 * passed > seen)
            || isShort()) {
          givenUp = true;
          memory.close();
        }
      }
      Batch batch = splitEnded ? null : cursor.next();
      if (givenUp || splitEnded) {
        return batch;
      }
      if (batch == null) {
        splitEnded = true;
      } else if (batch.size() > 0) {
        enter(batch);
      }
      judged = 0;
      judging =
          splitEnded
              || stretch.size() >= STRETCH_ROWS
              || stretch.byteSize() >= stretchBytes
              || isShort();
      return Batch.of(0);
    }

    @Override
    public void close() {
      cursor.close();
    }

    /// Whether the heaps have had their share of the memory.
    private boolean isShort() {
      return memory.used() > memory.pool().limit() / 8 / context.workers();
    }

    private void enter(Batch batch) {
      int count = batch.size();
      if (table == null) {
        Arrays.fill(ids, 0);
      } else {
        Arrays.setAll(keys, index -> batch.column(node.partition().get(index)));
        table.insert(keys, count, ids);
      }
      addHeaps(table == null ? 1 : table.size());
      Sorting.prefixes(batch, key, 0, count, prefixes);
      int at = stretch.size();
      stretch.append(batch);
      idOfRow.ensure(4L * stretch.size());
      prefixOfRow.ensure(8L * stretch.size());
      int size = node.count();
      for (int i = 0; i < count; i++) {
        long heap = (long) ids[i] * size;
        if (ids[i] < partitions && prefixes[i] < heaps.getLong(heap)) {
          replaceWorst(heap, size, prefixes[i]);
        }
        idOfRow.setInt(at + i, ids[i]);
        prefixOfRow.setLong(at + i, prefixes[i]);
      }
    }

    /// Partitions for which there is no room get no heap, and keep all their rows.
    private void addHeaps(int wanted) {
      long room = memory.pool().limit() / 16 / context.workers() / (8L * node.count());
      long from = (long) partitions * node.count();
      partitions = (int) Math.min(wanted, room);
      long to = (long) partitions * node.count();
      heaps.ensure(8 * to);
      for (long slot = from; slot < to; slot++) {
        heaps.setLong(slot, Long.MAX_VALUE);
      }
    }

    private void replaceWorst(long heap, int size, long prefix) {
      for (int slot = 0; node.dense() && slot < size; slot++) {
        if (heaps.getLong(heap + slot) == prefix) {
          return;
        }
      }
      int slot = 0;
      for (int child = 1; child < size; child = 2 * slot + 1) {
        if (child + 1 < size && heaps.getLong(heap + child + 1) > heaps.getLong(heap + child)) {
          child++;
        }
        if (heaps.getLong(heap + child) <= prefix) {
          break;
        }
        heaps.setLong(heap + slot, heaps.getLong(heap + child));
        slot = child;
      }
      heaps.setLong(heap + slot, prefix);
    }

    /// A row that only equals the worst prefix stays, since the rest of its key may be better.
    private Batch judge() {
      int end = Math.min(stretch.size(), judged + Batch.CAPACITY);
      int count = 0;
      for (int row = judged; row < end; row++) {
        int id = idOfRow.getInt(row);
        ids[count] = row;
        count +=
            id >= partitions || prefixOfRow.getLong(row) <= heaps.getLong((long) id * node.count())
                ? 1
                : 0;
      }
      seen += end - judged;
      passed += count;
      judged = end;
      return output.select(stretch, ids, count);
    }
  }
}

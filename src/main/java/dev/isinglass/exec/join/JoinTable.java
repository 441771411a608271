package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.Join;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/// The right rows of a join, indexed by key. Built by one thread, then probed by many.
///
/// Each distinct key has an id. Unless the table is unique, its rows are those from [#first] of
/// that id up to [#first] of the next, in their input order.
public final class JoinTable implements AutoCloseable {
  /// What the index may take for each row, at the worst point of growing.
  static final int BYTES_PER_ROW = 104;

  private static final int CACHED_ROWS = 1 << 17;
  private static final int NARROW_ROW_BYTES = 32;

  private final Join node;
  private final RowBuffer collected;
  private Batch rows;
  private final Memory memory;
  private final Map<Integer, KeyRange> ranges = new HashMap<>();
  private final Map<Integer, Optional<KeyBitmap>> bitmaps = new HashMap<>();
  private final Function<Memory, KeyTable.Finder> finders;
  private final Buffer firsts;
  private final Buffer rowsByKey;
  private final Buffer matched;
  private int distinct;
  private boolean unique;
  private boolean idPerRow;
  private boolean rowIsId;

  /// Takes the rows over.
  JoinTable(Join node, RowBuffer rows, Memory parent, Cancellation cancellation) {
    this.node = node;
    this.collected = rows;
    this.rows = rows;
    this.memory = parent.child();
    this.firsts = memory.buffer();
    this.rowsByKey = memory.buffer();
    this.matched = memory.buffer();
    memory.onClose(rows::close);
    List<Join.Key> keys = node.keys();
    Optional<KeyBitmap> bitmap =
        keys.size() == 1 && !keys.getFirst().nullsEqual() ? bitmap(0) : Optional.empty();
    if (keys.isEmpty()) {
      KeyTable.Finder everything =
          (_, count, ids) -> Arrays.fill(ids, 0, count, rows.size() > 0 ? 0 : -1);
      finders = _ -> everything;
      index(everything, () -> 1, cancellation);
    } else if (bitmap.isPresent()) {
      KeyTable.Finder ranks = (columns, count, ids) -> bitmap.get().find(columns[0], count, ids);
      finders = _ -> ranks;
      index(ranks, bitmap.get()::size, cancellation);
    } else {
      KeyTable table =
          new KeyTable(keys.stream().map(key -> rows.column(key.right()).type()).toList(), memory);
      finders = table::finder;
      KeyTable.Finder inserting =
          (columns, count, ids) -> {
            boolean first = table.size() == 0;
            table.insert(columns, count, ids);
            if (first && table.size() == count) {
              table.reserve(rows.size());
            }
          };
      index(inserting, table::size, cancellation);
    }
    if (JoinTypes.tracksRight(node.type())) {
      matched.ensure(rows.size()).fill(0, rows.size(), 0);
    }
  }

  public Batch rows() {
    return rows;
  }

  /// The number of distinct keys.
  public int keys() {
    return distinct;
  }

  /// A scope that is closed with this table.
  public Memory memory() {
    return memory;
  }

  /// Whether no key has two rows.
  boolean isUnique() {
    return unique;
  }

  int first(int id) {
    return firsts.getInt(id);
  }

  int row(int place) {
    return rowsByKey.getInt(place);
  }

  /// In a unique table, turns ids into rows, and leaves -1 alone.
  void idsToRows(int[] ids, int count) {
    for (int i = 0; i < count && !rowIsId; i++) {
      ids[i] = rowsByKey.getInt(Math.max(ids[i], 0)) | ids[i] >> 31;
    }
  }

  /// Workers may race here: they all write the same byte.
  void markMatched(int row) {
    if (matched.getByte(row) == 0) {
      matched.setByte(row, 1);
    }
  }

  boolean isMatched(int row) {
    return matched.getByte(row) != 0;
  }

  /// One worker's way from a left batch to the id of each row's key, or -1.
  public BiConsumer<Batch, int[]> prober(Memory scratch) {
    return finder(Join.Key::left, scratch);
  }

  /// The same for a batch of right rows.
  public BiConsumer<Batch, int[]> numberer(Memory scratch) {
    return finder(Join.Key::right, scratch);
  }

  private BiConsumer<Batch, int[]> finder(ToIntFunction<Join.Key> side, Memory scratch) {
    KeyTable.Finder finder = finders.apply(scratch);
    Vector[] keys = new Vector[node.keys().size()];
    return (batch, ids) -> {
      Arrays.setAll(keys, key -> batch.column(side.applyAsInt(node.keys().get(key))));
      find(finder, keys, batch.size(), ids);
    };
  }

  /// Stores narrow rows with unique keys in the order of their ids, which spares each probe a cache
  /// miss. That pays when the table outgrows the cache and is probed several times over.
  void arrangeFor(long probes, Workers workers) {
    List<DataType> types = node.right().schema().types();
    int size = rows.size();
    boolean narrow =
        types.stream().allMatch(type -> type.layout().isFixed())
            && RowBuffer.fixedWidth(types) <= NARROW_ROW_BYTES;
    if (!idPerRow || rowIsId || !narrow || size < CACHED_ROWS || probes < 4L * size) {
      return;
    }
    // Only a bitmap numbers unique keys in another order than their rows'.
    int key = node.keys().getFirst().right();
    rows = RankedRows.of(collected, key, bitmap(0).orElseThrow(), rowsByKey, memory, workers);
    collected.close();
    rowIsId = true;
    ranges.clear();
  }

  /// Tells the scans below the left side which keys there are.
  void publishFilters(FilterChannels filters) {
    for (DynamicFilter.JoinKeys filter : node.dynamicFilters()) {
      Vector keys = keyColumn(filter.key());
      if (KeyRange.suits(keys.type()) && !node.keys().get(filter.key()).nullsEqual()) {
        KeyRange range = range(filter.key());
        filters.publish(
            filter,
            range.isEmpty()
                ? new FilterChannels.Keys(null, null, null)
                : new FilterChannels.Keys(
                    Values.get(keys, range.leastRow()),
                    Values.get(keys, range.greatestRow()),
                    bitmap(filter.key()).orElse(null)));
      }
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  private Vector keyColumn(int key) {
    return rows.column(node.keys().get(key).right());
  }

  private KeyRange range(int key) {
    return ranges.computeIfAbsent(key, _ -> KeyRange.of(keyColumn(key)));
  }

  private Optional<KeyBitmap> bitmap(int key) {
    return bitmaps.computeIfAbsent(
        key,
        _ ->
            KeyRange.suits(keyColumn(key).type())
                ? KeyBitmap.of(keyColumn(key), range(key), memory)
                : Optional.empty());
  }

  private void find(KeyTable.Finder finder, Vector[] keys, int count, int[] ids) {
    finder.find(keys, count, ids);
    for (int key = 0; key < keys.length; key++) {
      if (!node.keys().get(key).nullsEqual()) {
        rejectUnequalToItself(keys[key], count, ids);
      }
    }
  }

  private static void rejectUnequalToItself(Vector keys, int count, int[] ids) {
    for (int row = 0; row < count && keys.mayHaveNulls(); row++) {
      ids[row] = keys.isNull(row) ? -1 : ids[row];
    }
    for (int row = 0; row < count && keys.type().kind().isFloat(); row++) {
      ids[row] = KeyRange.isNaN(keys, row) ? -1 : ids[row];
    }
  }

  private void index(
      KeyTable.Finder numbering, IntSupplier distinctKeys, Cancellation cancellation) {
    try (Memory scratch = memory.child()) {
      Buffer idOfRow = scratch.buffer(4L * rows.size());
      SlicedBatch slice = new SlicedBatch(scratch);
      Vector[] keys = new Vector[node.keys().size()];
      int[] ids = new int[Math.min(rows.size(), Batch.CAPACITY)];
      for (int from = 0; from < rows.size(); from += Batch.CAPACITY) {
        cancellation.check();
        slice.slice(rows, from, Math.min(Batch.CAPACITY, rows.size() - from));
        Arrays.setAll(keys, key -> slice.column(node.keys().get(key).right()));
        find(numbering, keys, slice.size(), ids);
        MemorySegment.copy(
            ids, 0, idOfRow.segment(), ValueLayout.JAVA_INT, 4L * from, slice.size());
      }
      distinct = distinctKeys.getAsInt();
      idPerRow = distinct == rows.size() && invert(idOfRow);
      if (!idPerRow) {
        groupRows(idOfRow, distinct);
      }
    }
  }

  /// With as many keys as rows, each id is one row's; false if some row turns out to have no key.
  private boolean invert(Buffer idOfRow) {
    rowsByKey.ensure(4L * rows.size());
    rowIsId = true;
    for (int row = 0; row < rows.size(); row++) {
      int id = idOfRow.getInt(row);
      if (id < 0) {
        return false;
      }
      rowsByKey.setInt(id, row);
      rowIsId &= id == row;
    }
    unique = true;
    return true;
  }

  /// A counting sort of the rows by id. It fills each id's stretch from the end, which leaves the
  /// stretch's start in `firsts`.
  private void groupRows(Buffer idOfRow, int ids) {
    firsts.ensure(4L * (ids + 1)).fill(0, 4L * (ids + 1), 0);
    rowsByKey.ensure(4L * rows.size());
    for (int row = 0; row < rows.size(); row++) {
      int id = idOfRow.getInt(row);
      if (id >= 0) {
        firsts.setInt(id, firsts.getInt(id) + 1);
      }
    }
    boolean oneEach = true;
    for (int id = 0, end = 0; id <= ids; id++) {
      oneEach &= id == ids || firsts.getInt(id) == 1;
      end += firsts.getInt(id);
      firsts.setInt(id, end);
    }
    for (int row = rows.size() - 1; row >= 0; row--) {
      int id = idOfRow.getInt(row);
      if (id >= 0) {
        int place = firsts.getInt(id) - 1;
        firsts.setInt(id, place);
        rowsByKey.setInt(place, row);
      }
    }
    unique = oneEach;
    rowIsId = false;
  }
}

package dev.isinglass.storage.array.table;

import com.google.common.math.LongMath;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.Requester;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.learned.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// The exact bounds of coordinates and of variables that repeat, which are read along with a file's
/// metadata because they are small beside its data.
final class CoordinateBounds {
  /// Of all columns together. The smallest go first, and scans learn the bounds of the others.
  private static final long MOST_CELLS = 1 << 22;

  /// Of blocks times columns.
  private static final long MOST_VISITS = 1 << 26;

  /// Of all columns together. Past a column's share, neighbouring slabs have one in common.
  private static final int MOST_INTERVALS = 1 << 17;

  private final RowLayout layout;
  private final Map<Integer, Runs> bounds = new HashMap<>();

  private long count;

  /// One column's intervals. A slab is known by the first of the blocks that share it, and each
  /// interval holds from one such block up to the next interval's.
  private static final class Runs {
    final int[] firsts;
    final Interval[] intervals;

    /// Gives the first block that has the same slab as another.
    final IntUnaryOperator key;

    Runs(int size, IntUnaryOperator key) {
      this.key = key;
      firsts = new int[size];
      intervals = new Interval[size];
    }

    Interval at(int block) {
      int found = Arrays.binarySearch(firsts, key.applyAsInt(block));
      return intervals[found < 0 ? -found - 2 : found];
    }
  }

  CoordinateBounds(ArrayColumns columns, RowLayout layout, ArrayIo io) {
    this.layout = layout;
    long rows = IntStream.range(0, layout.blocks()).mapToLong(layout::rows).sum();
    List<Map.Entry<Integer, ColumnSource>> wanted = new ArrayList<>(columns.sources.entrySet());
    wanted.removeIf(
        column ->
            !columns.locating.get(column.getKey())
                && column.getValue().index() == null
                && !repeats(column.getValue()));
    wanted.sort(Comparator.comparingLong(column -> cost(column.getValue(), rows)));
    try (Memory memory = io.memory().child()) {
      ColumnCursor cursor = new ColumnCursor(io, memory, new ValueDecoder.Lanes());
      long left = MOST_CELLS;
      for (Map.Entry<Integer, ColumnSource> column : wanted) {
        left -= Math.min(cost(column.getValue(), rows), MOST_CELLS + 1);
        if (left < 0 || (bounds.size() + 1L) * layout.blocks() > MOST_VISITS) {
          break;
        }
        measure(column.getValue(), cursor, memory, Math.ceilDiv(MOST_INTERVALS, wanted.size()))
            .ifPresent(found -> bounds.put(column.getKey(), found));
      }
    }
  }

  private boolean repeats(ColumnSource source) {
    return layout instanceof RaggedLayout
        ? layout.dimensions().subList(0, 1).containsAll(source.dimensions())
        : source.dimensions().size() < layout.dimensions().size();
  }

  private static long cost(ColumnSource source, long rows) {
    long cells = Dimension.cells(source.dimensions());
    return LongMath.saturatedMultiply(
        source.index() == null ? cells : Math.max(cells, rows), 1 + source.characters() / 8);
  }

  /// Empty if the column cannot be read, which is for the queries that want it to find out.
  private Optional<Runs> measure(
      ColumnSource source, ColumnCursor cursor, Memory memory, int most) {
    IntUnaryOperator key =
        source.index() == null ? layout.firstAlike(source.dimensions()) : block -> block;
    int[] keys =
        IntStream.range(0, layout.blocks()).filter(it -> key.applyAsInt(it) == it).toArray();
    int length = Math.max(1, Math.ceilDiv(keys.length, most));
    Runs found = new Runs(Math.ceilDiv(keys.length, length), key);
    Runnable checkpoint = Requester.current().checkpoint();
    try {
      SlabSummary slabs = new SlabSummary(source, layout.dimensions(), cursor, memory);
      for (int run = 0; run < found.firsts.length; run++) {
        checkpoint.run();
        int[] blocks =
            Arrays.copyOfRange(keys, run * length, Math.min(keys.length, (run + 1) * length));
        found.firsts[run] = blocks[0];
        found.intervals[run] =
            source.index() == null
                ? ofSlabs(source, blocks, slabs)
                : IntStream.of(blocks)
                    .mapToObj(block -> ofIndexedRows(source, block, cursor))
                    .reduce(Interval::hull)
                    .orElseThrow();
      }
    } catch (MalformedFileException _) {
      return Optional.empty();
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.LIMIT) {
        throw failure;
      }
      return Optional.empty();
    }
    count += found.firsts.length;
    return Optional.of(found);
  }

  private Interval ofSlabs(ColumnSource source, int[] blocks, SlabSummary slabs) {
    boolean mayLack = false;
    for (int block : blocks) {
      slabs.add(source.slab(layout, block, new RowRange(0, layout.rows(block))));
      mayLack |= layout.mayLack(block, source.dimensions());
    }
    Interval values = slabs.take();
    return mayLack ? values.withNull(true) : values;
  }

  private Interval ofIndexedRows(ColumnSource source, int block, ColumnCursor cursor) {
    DataType type = source.decoder().type();
    RowRange all = new RowRange(0, layout.rows(block));
    int[][] cells = new int[2][Batch.CAPACITY];
    Stream<Vector> batches =
        LongStream.iterate(0, first -> first < all.to(), first -> first + Batch.CAPACITY)
            .mapToObj(
                first -> {
                  int rows = (int) Math.min(Batch.CAPACITY, all.to() - first);
                  return cursor.read(
                      source, new ColumnCursor.Rows(layout, block, all, first, rows), cells);
                });
    return Summary.of(type, batches).interval(type);
  }

  Interval interval(int block, int column, ColumnSource source) {
    Runs known = bounds.get(column);
    return known == null ? StoredIntervals.unknown(source.decoder().type()) : known.at(block);
  }

  long heapBytes() {
    return 64L * bounds.size() + count * Summary.HEAP_BYTES;
  }
}

package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.join.PairTester;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Nearest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Takes one worker's left rows in chunks, finds their shortlists, and hands the rows on in their
/// own order. All of it goes in short steps.
final class Chunks {
  /// Where the index wants no more rows than this, batches are searched as they come. That spares
  /// copying them, and decoding columns that no match asks for.
  private static final int MOST_UNCOPIED = 4 * Batch.CAPACITY;

  private static final int MOST_ROWS = 1 << 24;
  private static final long MOST_BYTES = 1 << 29;

  /// A batch of left rows, which are those from `first` on in the shortlists.
  record Searched(Batch batch, int first, Points left, BoxTree right, Shortlists shortlists) {}

  private final BoundsIndexBuilder join;
  private final BoundsIndex index;
  private final PointWriter writer;
  private final NearestSearch.@Nullable Gauge gauge;
  private final Memory memory;
  private final SlicedBatch slice;
  private final Deque<Task> work = new ArrayDeque<>();

  /// Holds all that belongs to the chunk at hand.
  private Memory scope;

  private @Nullable RowBuffer filling;
  private long room;
  private @Nullable Searched chunk;
  private int served;
  private boolean splitEnded;

  /// An error in the left input waits for the rows before it, which may be all that are wanted.
  private @Nullable IsinglassException failure;

  Chunks(
      BoundsIndexBuilder join,
      BoundsIndex index,
      PointWriter writer,
      PairTester tester,
      Memory memory) {
    this.join = join;
    this.index = index;
    this.writer = writer;
    this.memory = memory;
    this.scope = memory.child();
    this.slice = new SlicedBatch(memory);
    Nearest nearest = join.nearest();
    Expr condition = join.node().condition();
    this.gauge =
        nearest == null
            ? null
            : new NearestSearch.Gauge(
                tester,
                condition.equals(Expr.TRUE) ? null : tester.filter(condition),
                tester.value(nearest.distance()),
                join.progress()::tested);
  }

  /// Whether the last step found the end of the input's split. It says so once.
  boolean takeEnd() {
    boolean ended = splitEnded && chunk == null && work.isEmpty();
    splitEnded &= !ended;
    return ended;
  }

  /// Does some work, and returns the next rows if they are ready.
  @Nullable Searched step(Cursor input) {
    if (!work.isEmpty()) {
      Task first = work.getFirst();
      if (first.step() == Task.Progress.DONE) {
        work.remove(first);
      }
      return null;
    }
    if (chunk != null && served < chunk.batch().size()) {
      int count = Math.min(Batch.CAPACITY, chunk.batch().size() - served);
      served += count;
      Batch rows = slice.slice(chunk.batch(), served - count, count);
      return new Searched(rows, served - count, chunk.left(), chunk.right(), chunk.shortlists());
    }
    if (chunk != null) {
      chunk = null;
      scope.close();
      scope = memory.child();
    }
    if (failure != null) {
      throw failure;
    }
    if (!splitEnded) {
      read(input);
    }
    return null;
  }

  private void read(Cursor input) {
    if (index.chunkRows() <= MOST_UNCOPIED) {
      Batch batch = input.next();
      splitEnded = batch == null;
      if (batch != null && batch.size() > 0) {
        begin(batch);
      }
      return;
    }
    if (filling == null) {
      filling = new RowBuffer(join.node().left().schema().types(), true, scope);
      room = Math.min(MOST_BYTES, memory.headroom() / (2L * join.context().workers()));
    }
    RowBuffer rows = filling;
    try {
      Batch batch = input.next();
      splitEnded = batch == null;
      if (batch != null && batch.size() > 0) {
        // Reading may fail, and must not leave the columns at different lengths.
        for (int column = 0; column < rows.width(); column++) {
          var _ = batch.column(column);
        }
        rows.append(batch);
      }
    } catch (IsinglassException thrown) {
      join.context().cancellation().check();
      failure = thrown;
    }
    if (splitEnded || failure != null || isFull(rows)) {
      filling = null;
      if (rows.size() > 0) {
        begin(rows);
      } else {
        rows.close();
      }
    }
  }

  private boolean isFull(RowBuffer rows) {
    int axes = join.condition().pairs().left().size();
    long perRow = BoxTree.bytesPerRow(axes) + 2L * RangeSearch.LIST_BYTES_PER_ROW;
    // A split is somewhat longer than a chunk should be, and its tail would make a poor one.
    return rows.size() >= Math.min(MOST_ROWS, 2 * index.chunkRows())
        || 2 * rows.byteSize() + rows.size() * perRow > room;
  }

  private void begin(Batch rows) {
    Points points = new Points(join.condition().pairs().left(), rows.size(), scope);
    served = 0;
    work.add(
        () -> {
          int count = Math.min(Batch.CAPACITY, rows.size() - served);
          writer.write(slice.slice(rows, served, count), points, served);
          served += count;
          return served < rows.size() ? Task.Progress.MORE : Task.Progress.DONE;
        });
    then(
        () -> {
          served = 0;
          points.finish(Workers.inline(join.context().cancellation()::check));
          return gauge == null ? searchRanges(rows, points) : searchNearest(rows, points, gauge);
        });
  }

  private Task searchRanges(Batch rows, Points points) {
    BoundsIndex.Tuning tuning = index.tune(points);
    BoxTree left = new BoxTree(points, scope);
    Shortlists shortlists = shortlists(rows, points, tuning.right());
    work.addLast(new RangeSearch(join.condition(), left, tuning.right(), shortlists));
    return new TreeBuilder(left, tuning.leftWindows());
  }

  private Task searchNearest(Batch rows, Points points, NearestSearch.Gauge nearby) {
    Nearest nearest = Objects.requireNonNull(join.nearest());
    Shortlists shortlists = shortlists(rows, points, index.tree());
    return new NearestSearch(
        join.condition(), nearest, nearby, rows, points, index.tree(), shortlists);
  }

  private Shortlists shortlists(Batch rows, Points points, BoxTree right) {
    Shortlists shortlists = new Shortlists(right, rows.size(), scope);
    chunk = new Searched(rows, 0, points, right, shortlists);
    return shortlists;
  }

  /// Queues a task that can be made only when those before it are done.
  private void then(Supplier<Task> next) {
    work.add(
        () -> {
          work.addFirst(next.get());
          return Task.Progress.DONE;
        });
  }
}

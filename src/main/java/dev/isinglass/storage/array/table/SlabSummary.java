package dev.isinglass.storage.array.table;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.learned.Summary;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the bounds of boxes of one variable. It loads many neighbouring boxes at once, since a
/// million of them may lie in one compressed chunk.
final class SlabSummary {
  private static final long WINDOW_CELLS = 1 << 19;

  private final ColumnSource source;
  private final ColumnCursor cursor;
  private final DataType type;
  private final Slab whole;
  private final boolean ascends;
  private final Vector gathered;
  private final int[] cells = new int[Batch.CAPACITY];
  private int pending;
  private @Nullable Slab window;
  private long[] strides = {};
  private @Nullable Interval bounds;

  /// @param grid the order of the dimensions in which the boxes come
  SlabSummary(ColumnSource source, List<Dimension> grid, ColumnCursor cursor, Memory memory) {
    this.source = source;
    this.cursor = cursor;
    this.type = source.decoder().type();
    this.whole = Slab.whole(Dimension.lengths(source.dimensions()));
    this.ascends =
        source.dimensions().stream()
            .allMatch(it -> grid.indexOf(it) >= grid.indexOf(source.dimensions().getFirst()));
    this.gathered = new Vector(type, memory);
  }

  void add(Slab slab) {
    if (window == null || !window.contains(slab)) {
      flush();
      window = around(slab);
      strides = window.strides(1);
    }
    if (window.equals(slab)) {
      include(cursor.decoded(source, slab));
      return;
    }
    long first = window.offsetOf(slab, strides);
    slab.forEachRun(
        strides,
        slab.strides(1),
        1,
        (from, _, length) -> {
          for (int cell = 0; cell < length; cell++) {
            cells[pending++] = (int) (first + from + cell);
            if (pending == cells.length) {
              flush();
            }
          }
        });
  }

  /// The bounds of the boxes that were added since the last call.
  Interval take() {
    flush();
    Interval taken = bounds == null ? StoredIntervals.empty(type) : bounds;
    bounds = null;
    return taken;
  }

  /// What to load for a box and those that follow it.
  private Slab around(Slab slab) {
    long most = WINDOW_CELLS / (1 + source.characters() / 8);
    if (whole.rank() == 0 || whole.cells() <= most) {
      return whole;
    }
    long length = most / (whole.cells() / whole.extent(0));
    return ascends && length >= slab.extent(0)
        ? whole.along(0, slab.start(0), Math.min(whole.end(0), slab.start(0) + length))
        : slab;
  }

  private void flush() {
    if (pending > 0) {
      Copy.gather(cursor.decoded(source, Objects.requireNonNull(window)), cells, pending, gathered);
      pending = 0;
      include(gathered);
    }
  }

  private void include(Vector values) {
    Interval more = Summary.of(type, Stream.of(values)).interval(type);
    bounds = bounds == null ? more : bounds.hull(more);
  }
}

package dev.isinglass.storage.array.table;

import com.google.common.math.LongMath;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// A row for each cell of a grid. A block is a box of whole chunks, or a slab of contiguous data.
final class GridLayout implements RowLayout {
  private static final long MOST_BLOCKS = 1 << 24;
  private static final long MOST_CHUNKS_IN_A_BLOCK = 4096;

  private final List<Dimension> grid;
  private final long[] lengths;
  private final long[] block;
  private final long[] counts;
  private final int blocks;

  /// @param chunk the chunks of the variables that span the grid; empty if they have none
  GridLayout(List<Dimension> grid, List<Long> chunk) {
    this.grid = grid;
    lengths = Dimension.lengths(grid);
    block = chunk.isEmpty() ? slabOfContiguous() : boxOfChunks(chunk);
    counts = new long[lengths.length];
    Arrays.setAll(counts, axis -> Math.ceilDiv(lengths[axis], block[axis]));
    long all = Arrays.stream(counts).reduce(1, LongMath::saturatedMultiply);
    if (all > MOST_BLOCKS) {
      throw new MalformedFileException(
          "its grid of %s is over the limit of %d blocks"
              .formatted(Arrays.toString(lengths), MOST_BLOCKS));
    }
    blocks = (int) all;
  }

  private long[] slabOfContiguous() {
    long[] extents = new long[lengths.length];
    long cells = 1;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      extents[axis] = Math.clamp(lengths[axis], 1, Math.max(1, 2 * BLOCK_ROWS / cells));
      cells *= extents[axis];
    }
    return extents;
  }

  /// Doubles the axis that is cut most often, so that every coordinate goes on pruning.
  private long[] boxOfChunks(List<Long> chunk) {
    long[] extents = new long[lengths.length];
    Arrays.setAll(extents, axis -> Math.clamp(lengths[axis], 1, chunk.get(axis)));
    for (long chunks = 1;
        chunks < MOST_CHUNKS_IN_A_BLOCK && Slab.whole(extents).cells() < BLOCK_ROWS;
        chunks *= 2) {
      IntStream.range(0, lengths.length)
          .filter(axis -> extents[axis] < lengths[axis])
          .boxed()
          .max(Comparator.comparingLong(axis -> Math.ceilDiv(lengths[axis], extents[axis])))
          .ifPresent(axis -> extents[axis] = Math.min(lengths[axis], 2 * extents[axis]));
    }
    return extents;
  }

  @Override
  public List<Dimension> dimensions() {
    return grid;
  }

  @Override
  public boolean covers(List<Dimension> dimensions) {
    return grid.containsAll(dimensions);
  }

  @Override
  public int blocks() {
    return blocks;
  }

  @Override
  public long rows(int index) {
    return box(index).cells();
  }

  private Slab box(int index) {
    long[] start = new long[lengths.length];
    long[] extent = new long[lengths.length];
    long rest = index;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      start[axis] = rest % counts[axis] * block[axis];
      extent[axis] = Math.min(block[axis], lengths[axis] - start[axis]);
      rest /= counts[axis];
    }
    return new Slab(start, extent);
  }

  private int[] axes(List<Dimension> dimensions) {
    int[] axes = new int[dimensions.size()];
    Arrays.setAll(axes, own -> grid.indexOf(dimensions.get(own)));
    return axes;
  }

  @Override
  public Slab slab(int index, RowRange rows, List<Dimension> dimensions) {
    Slab box = box(index);
    long[] steps = box.strides(1);
    // Only the outermost axis that varies can be narrowed.
    for (int axis = 0; axis < box.rank(); axis++) {
      if (box.extent(axis) > 1) {
        long start = box.start(axis);
        long end = start + Math.ceilDiv(rows.to(), steps[axis]);
        box = box.along(axis, start + rows.from() / steps[axis], end);
        break;
      }
    }
    return box.project(axes(dimensions));
  }

  @Override
  public boolean locate(
      int index, long firstRow, int count, List<Dimension> dimensions, Slab slab, int[] cells) {
    Slab box = box(index);
    long[] rowSteps = box.strides(1);
    long[] own = slab.strides(1);
    long[] steps = new long[box.rank()];
    int[] axes = axes(dimensions);
    long origin = 0;
    for (int i = 0; i < axes.length; i++) {
      steps[axes[i]] = own[i];
      origin += (box.start(axes[i]) - slab.start(i)) * own[i];
    }
    boolean consecutive = true;
    int inner = -1;
    for (int axis = 0; axis < box.rank(); axis++) {
      if (box.extent(axis) > 1) {
        consecutive &= steps[axis] == rowSteps[axis];
        inner = axis;
      }
    }
    if (consecutive) {
      cells[0] = (int) (origin + firstRow);
      return true;
    }
    int step = (int) steps[inner];
    for (int done = 0; done < count; ) {
      long row = firstRow + done;
      long cell = origin;
      for (int axis = 0; axis <= inner; axis++) {
        cell += row / rowSteps[axis] % box.extent(axis) * steps[axis];
      }
      int end = (int) Math.min(count, done + box.extent(inner) - row % box.extent(inner));
      for (int next = (int) cell; done < end; next += step) {
        cells[done++] = next;
      }
    }
    return false;
  }

  @Override
  public boolean mayLack(int index, List<Dimension> dimensions) {
    return false;
  }

  @Override
  public IntUnaryOperator firstAlike(List<Dimension> dimensions) {
    int[] axes = IntStream.of(axes(dimensions)).distinct().toArray();
    long[] steps = Slab.whole(counts).strides(1);
    return index -> {
      long first = 0;
      for (int axis : axes) {
        first += index / steps[axis] % counts[axis] * steps[axis];
      }
      return (int) first;
    };
  }

  @Override
  public long heapBytes() {
    return 128 + 64L * lengths.length;
  }
}

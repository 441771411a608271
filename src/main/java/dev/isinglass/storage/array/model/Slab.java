package dev.isinglass.storage.array.model;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A box of an array's cells. Its values are laid out with the last axis varying fastest.
public final class Slab {
  private final long[] start;
  private final long[] extent;

  public Slab(long[] start, long[] extent) {
    this.start = start;
    this.extent = extent;
  }

  public static Slab whole(long[] shape) {
    return new Slab(new long[shape.length], shape);
  }

  public static Slab line(long from, long to) {
    return new Slab(new long[] {from}, new long[] {to - from});
  }

  public int rank() {
    return start.length;
  }

  public long start(int axis) {
    return start[axis];
  }

  public long extent(int axis) {
    return extent[axis];
  }

  public long end(int axis) {
    return start[axis] + extent[axis];
  }

  public long cells() {
    long cells = 1;
    for (long length : extent) {
      cells = Math.multiplyExact(cells, length);
    }
    return cells;
  }

  /// This box with another range on one axis, which may be one past the last.
  public Slab along(int axis, long from, long to) {
    int rank = Math.max(rank(), axis + 1);
    Slab changed = new Slab(Arrays.copyOf(start, rank), Arrays.copyOf(extent, rank));
    changed.start[axis] = from;
    changed.extent[axis] = to - from;
    return changed;
  }

  /// Its shadow on some axes, in their order.
  public Slab project(int[] axes) {
    Slab shadow = new Slab(new long[axes.length], new long[axes.length]);
    for (int own = 0; own < axes.length; own++) {
      shadow.start[own] = start[axes[own]];
      shadow.extent[own] = extent[axes[own]];
    }
    return shadow;
  }

  public boolean contains(Slab other) {
    for (int axis = 0; axis < rank(); axis++) {
      if (other.start[axis] < start[axis] || other.end(axis) > end(axis)) {
        return false;
      }
    }
    return true;
  }

  public Slab intersect(Slab other) {
    Slab both = new Slab(new long[rank()], new long[rank()]);
    for (int axis = 0; axis < rank(); axis++) {
      both.start[axis] = Math.max(start[axis], other.start[axis]);
      both.extent[axis] = Math.max(0, Math.min(end(axis), other.end(axis)) - both.start[axis]);
    }
    return both;
  }

  /// The distance between neighbours on each axis, for cells of `size`.
  public long[] strides(long size) {
    long[] strides = new long[rank()];
    long stride = size;
    for (int axis = rank() - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride = Math.multiplyExact(stride, extent[axis]);
    }
    return strides;
  }

  /// How far the first cell of a box within this one lies from this one's.
  public long offsetOf(Slab part, long[] strides) {
    long offset = 0;
    for (int axis = 0; axis < rank(); axis++) {
      offset += (part.start[axis] - start[axis]) * strides[axis];
    }
    return offset;
  }

  /// Visits the coordinates of every cell, in one array that is reused.
  public void forEachCell(Consumer<long[]> visitor) {
    long[] cell = start.clone();
    for (long left = cells(); left > 0; left--) {
      visitor.accept(cell);
      for (int axis = rank() - 1; axis >= 0 && ++cell[axis] == end(axis); axis--) {
        cell[axis] = start[axis];
      }
    }
  }

  /// Bytes that lie together both where they come from and where they go.
  @FunctionalInterface
  public interface Run {
    void accept(long from, long to, long length);
  }

  /// Visits this box's cells of `size` bytes in as few runs as two layouts allow. The offsets count
  /// from its first cell.
  public void forEachRun(long[] from, long[] to, long size, Run run) {
    int outer = rank();
    long length = size;
    while (outer > 0
        && (extent[outer - 1] == 1 || (from[outer - 1] == length && to[outer - 1] == length))) {
      length *= extent[--outer];
    }
    if (cells() > 0) {
      runs(0, outer, from, to, 0, 0, length, run);
    }
  }

  private void runs(
      int axis, int outer, long[] from, long[] to, long source, long target, long length, Run run) {
    if (axis == outer) {
      run.accept(source, target, length);
      return;
    }
    for (long i = 0; i < extent[axis]; i++) {
      runs(axis + 1, outer, from, to, source + i * from[axis], target + i * to[axis], length, run);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Slab that
        && Arrays.equals(start, that.start)
        && Arrays.equals(extent, that.extent);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(start) + Arrays.hashCode(extent);
  }
}

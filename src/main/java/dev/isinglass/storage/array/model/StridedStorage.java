package dev.isinglass.storage.array.model;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;

/// Values that lie in a file as they are, at a fixed distance from each other on every axis.
public final class StridedStorage implements ArrayStorage {
  private final StoredFile file;
  private final long offset;
  private final Slab shape;
  private final long[] strides;
  private final int size;

  /// @param size of one value
  /// @throws MalformedFileException unless the file holds them all
  public StridedStorage(StoredFile file, long offset, long[] shape, long[] strides, int size) {
    this.file = file;
    this.offset = offset;
    this.shape = Slab.whole(shape);
    this.strides = strides;
    this.size = size;
    if (this.shape.cells() > 0 && (offset < 0 || span(this.shape) > file.size() - offset)) {
      throw new MalformedFileException("it is cut short: a variable's values lie past its end");
    }
  }

  /// The bytes from a box's first value to the end of its last.
  private long span(Slab slab) {
    long span = size;
    for (int axis = 0; axis < slab.rank(); axis++) {
      span = Math.addExact(span, Math.multiplyExact(slab.extent(axis) - 1, strides[axis]));
    }
    return span;
  }

  @Override
  public void read(Slab slab, ArrayIo io, RawValues target) {
    if (!slab.intersect(shape).equals(slab)) {
      throw new MalformedFileException("a variable is smaller than its dimensions");
    }
    Buffer values = target.restart(slab.cells() * size);
    forEachRead(
        slab,
        (position, length, to, paged) -> {
          if (paged) {
            io.copyThroughPages(file, position, length, values, to);
          } else {
            io.copy(file, position, length, values, to);
          }
        });
  }

  @Override
  public void locate(Slab slab, ArrayIo io, BlockBytes bytes) {
    forEachRead(
        slab, (position, length, _, paged) -> ArrayIo.name(file, position, length, paged, bytes));
  }

  @FunctionalInterface
  private interface Read {
    void accept(long position, long length, long to, boolean paged);
  }

  private void forEachRead(Slab slab, Read read) {
    long first = offset + shape.offsetOf(slab, strides);
    long span = span(slab);
    long bytes = slab.cells() * size;
    slab.forEachRun(
        strides,
        slab.strides(size),
        size,
        // A page serves many short runs that lie close together, as a record variable's do.
        (from, to, length) ->
            read.accept(
                first + from,
                length,
                to,
                length < ArrayIo.PAGE / 4 && span / (bytes / length) < ArrayIo.PAGE / 4));
  }
}

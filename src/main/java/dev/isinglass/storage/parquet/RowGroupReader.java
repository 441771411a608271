package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.HeldFile;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.RowRangeCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads row groups batch by batch. A column is decoded when a batch is asked for it, and catches
/// up over the rows that it was not asked for.
final class RowGroupReader implements BlockReader, Batch {
  private final Memory memory;
  private final Scratch scratch;
  private final List<Slot> slots = new ArrayList<>();
  private final HeldFile held = new HeldFile();
  private final RowRangeCursor cursor = new RowRangeCursor();
  private int columns;
  private int batchRows;

  /// A column's reader, kept for as long as the files store the column alike.
  private static final class Slot {
    final ColumnShape shape;
    final Memory memory;
    final ColumnReader reader;
    @Nullable Vector decoded;

    Slot(ColumnShape shape, Memory memory, Scratch scratch) {
      this.shape = shape;
      this.memory = memory;
      this.reader =
          shape instanceof ColumnShape.Value(Leaf leaf)
              ? new FlatColumnReader(leaf, memory, scratch)
              : new NestedColumnReader(shape, memory, scratch);
    }
  }

  RowGroupReader(Memory memory) {
    this.memory = memory.child();
    this.scratch = new Scratch(this.memory);
    this.memory.onShrink(() -> slots.forEach(slot -> slot.reader.release(true)));
  }

  @Override
  public void open(FileContents contents, int block, List<Request> requests, List<RowRange> rows) {
    ParquetFile next = (ParquetFile) contents;
    OpenFile open = held.open(next.stored());
    scratch.settled = next.stored().isSettled() ? next.stored() : null;
    columns = requests.size();
    long rowBytes = 0;
    for (int index = 0; index < columns; index++) {
      ColumnShape shape =
          Objects.requireNonNull(next.columns().shapes().get(requests.get(index).column()));
      if (index == slots.size()) {
        slots.add(new Slot(shape, memory.child(), scratch));
      } else if (!slots.get(index).shape.equals(shape)) {
        slots.get(index).memory.close();
        slots.set(index, new Slot(shape, memory.child(), scratch));
      }
      slots.get(index).reader.open(open, next.chunks(), block);
      rowBytes += shape.type().layout().width();
      if (shape instanceof ColumnShape.Value(Leaf leaf) && !leaf.type().layout().isFixed()) {
        rowBytes +=
            next.chunks().chunk(block, leaf).uncompressedBytes()
                / Math.max(1, next.chunks().rows(block));
      }
    }
    batchRows = Batch.rowsOf(rowBytes);
    cursor.open(rows);
  }

  @Override
  public void readFrom(BlockBytes bytes) {
    held.readFrom(bytes);
  }

  @Override
  public void locate(
      FileContents contents,
      int index,
      List<Request> requests,
      List<RowRange> wanted,
      BlockBytes bytes) {
    ParquetFile file = (ParquetFile) contents;
    for (Request request : requests) {
      Objects.requireNonNull(file.columns().shapes().get(request.column()))
          .leaves()
          .map(leaf -> file.chunks().chunk(index, leaf).pages())
          .forEach(
              pages ->
                  bytes.name(
                      file.stored(), pages.offset(), pages.length() + PageReader.LENGTH_SLACK));
    }
  }

  @Override
  public @Nullable Batch next() {
    if (!cursor.next()) {
      return null;
    }
    cursor.limit(batchRows);
    for (int index = 0; index < columns; index++) {
      Slot slot = slots.get(index);
      slot.decoded = null;
      cursor.limit(slot.reader.affordableRows(cursor.firstRow()));
      releaseIfCrowded(slot);
    }
    return this;
  }

  @Override
  public int size() {
    return cursor.size();
  }

  @Override
  public Vector column(int index) {
    Slot slot = slots.get(index);
    if (slot.decoded == null) {
      slot.decoded = slot.reader.read(cursor.firstRow(), cursor.size());
      releaseIfCrowded(slot);
    }
    return slot.decoded;
  }

  private void releaseIfCrowded(Slot slot) {
    if (BlockReader.isCrowded(memory)) {
      slot.reader.release(false);
    }
  }

  @Override
  public long bytesRead() {
    return held.bytesRead() + scratch.recalledBytes;
  }

  @Override
  public void close() {
    try (memory) {
      held.close();
    }
  }
}

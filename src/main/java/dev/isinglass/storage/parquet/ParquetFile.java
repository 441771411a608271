package dev.isinglass.storage.parquet;

import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// A Parquet file's footer, in the form that is cached.
record ParquetFile(StoredFile stored, FileSchema columns, ChunkTable chunks, Indexes indexes)
    implements FileContents {
  private static final int BYTES_PER_ROW_GROUP = 32;

  @Override
  public Schema schema() {
    return columns.schema();
  }

  @Override
  public ColumnNotes notes(int column) {
    return columns.notes().get(column);
  }

  @Override
  public int blocks() {
    return chunks.rowGroups();
  }

  @Override
  public long rows(int block) {
    return chunks.rows(block);
  }

  @Override
  public Interval interval(int block, int column) {
    Leaf leaf = columns.flat(column);
    if (leaf == null) {
      return StoredIntervals.unknown(schema().type(column));
    }
    return StatedBounds.interval(leaf, rows(block), chunks.summary(block, leaf))
        .orElseGet(() -> StoredIntervals.unknown(leaf.type()));
  }

  @Override
  public Optional<Interval> memberInterval(int block, int column, List<Integer> path) {
    Leaf leaf = columns.member(column, path);
    if (leaf == null) {
      return Optional.empty();
    }
    // Writers differ on whether a NULL struct counts among its members' NULLs.
    StatedSummary stated = chunks.summary(block, leaf);
    return StatedBounds.interval(
        leaf, rows(block), new StatedSummary(-1, stated.nans(), stated.min(), stated.max()));
  }

  @Override
  public int revision() {
    return chunks.revision();
  }

  @Override
  public long heapBytes() {
    return chunks.heapBytes() + (long) BYTES_PER_ROW_GROUP * blocks();
  }

  @Override
  public List<RowGroup.Page> pages(int block, int column) {
    Leaf leaf = columns.flat(column);
    return leaf == null || !chunks.isOrdered(block, leaf)
        ? List.of()
        : indexes.pages(this, block, leaf);
  }

  @Override
  public boolean mightContain(int block, int column, Object value) {
    Leaf leaf = columns.flat(column);
    return leaf == null || indexes.mightContain(this, block, leaf, value);
  }

  @Override
  public OptionalLong distinctValues(int block, int column) {
    Leaf leaf = columns.flat(column);
    long stated = leaf == null ? -1 : chunks.chunk(block, leaf).distinct();
    return stated > 0 && stated <= rows(block) ? OptionalLong.of(stated) : OptionalLong.empty();
  }

  @Override
  public Optional<String> unreadable(int column) {
    return columns.shapes().get(column) == null
        ? Optional.ofNullable(columns.unreadable().get(column))
        : Optional.empty();
  }
}

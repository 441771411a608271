package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.OpenFile;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads a column that is not nested. The values that are present are decoded side by side, and
/// then spread over their rows if any row is NULL.
final class FlatColumnReader implements ColumnReader {
  /// Past this size a chunk's average says too little about its largest values.
  private static final long UNEVEN_FROM = 4 * BATCH_BYTES;

  private final Leaf leaf;
  private final PageReader pages;
  private final PageDecoder decoder;
  private final Vector vector;
  private final long[] present;
  private @Nullable ChunkTable chunks;
  private int rowGroup;
  private long chunkRows;
  private long chunkBytes;
  private long pageStart;
  private long pageEnd;
  private boolean loaded;
  private long position;
  // The rows from the first on that are known to hold no NaN; -1 if that is not being learned.
  private long rowsFreeOfNaN;

  FlatColumnReader(Leaf leaf, Memory memory, Scratch scratch) {
    this.leaf = leaf;
    this.pages = new PageReader(leaf, memory, scratch);
    this.decoder = new PageDecoder(leaf, pages, memory, scratch);
    this.vector = new Vector(leaf.type(), memory);
    this.present = scratch.present;
  }

  @Override
  public void open(OpenFile file, ChunkTable chunks, int rowGroup) {
    Chunk chunk = chunks.chunk(rowGroup, leaf);
    this.chunks = chunks;
    this.rowGroup = rowGroup;
    chunkRows = chunks.rows(rowGroup);
    chunkBytes = chunk.uncompressedBytes();
    pages.open(file, chunk);
    decoder.forgetDictionary();
    pageStart = 0;
    pageEnd = 0;
    boolean learn = leaf.type().kind().isFloat() && chunks.summary(rowGroup, leaf).nans() < 0;
    rowsFreeOfNaN = learn ? 0 : -1;
  }

  @Override
  public int affordableRows(long firstRow) {
    if (vector.layout() != Layout.BYTES || chunkBytes <= BATCH_BYTES / Batch.CAPACITY) {
      return Batch.CAPACITY;
    }
    boolean uneven = chunkBytes > UNEVEN_FROM;
    findPage(uneven ? firstRow : 0);
    // Codes are small, but whoever turns them into strings pays for every row.
    int rows = Math.min(ColumnReader.rowsFor(chunkBytes, chunkRows), pages.affordableEntries());
    if (!uneven) {
      return rows;
    }
    rows = Math.min(rows, ColumnReader.rowsFor(pages.pageBytes(), pageEnd - pageStart));
    return (int) Math.min(rows, pageEnd - firstRow);
  }

  @Override
  public Vector read(long firstRow, int count) {
    if (leaf.conversion() == Leaf.Conversion.NONE) {
      vector.resetToNulls(count);
      return vector;
    }
    vector.clear();
    boolean optional = leaf.definition() > 0;
    if (optional) {
      Arrays.fill(present, 0, Vector.words(count), 0);
    }
    for (int done = 0; done < count; ) {
      moveTo(firstRow + done);
      int rows = (int) Math.min(count - done, pageEnd - position);
      decoder.read(optional ? decoder.definitions().readBits(rows, present, done) : rows, vector);
      position += rows;
      done += rows;
    }
    if (rowsFreeOfNaN == firstRow) {
      learnNaNs(count);
    }
    if (vector.size() < count) {
      Nulls.spread(vector, present, count);
    }
    return vector;
  }

  @Override
  public void release(boolean onLoan) {
    if (!onLoan || vector.dictionary() == null) {
      decoder.releaseDictionary(vector);
    }
    pages.release();
    loaded = false;
  }

  private void findPage(long row) {
    while (row >= pageEnd) {
      pageStart = pageEnd;
      pageEnd += pages.nextDataPage();
      loaded = false;
    }
  }

  private void moveTo(long row) {
    findPage(row);
    if (!loaded) {
      decoder.load();
      loaded = true;
      position = pageStart;
    }
    int rows = (int) (row - position);
    if (rows > 0) {
      decoder.skip(leaf.definition() > 0 ? decoder.definitions().skip(rows) : rows);
      position = row;
    }
  }

  /// Few writers count NaNs, and without the count a descending top-k can skip nothing.
  private void learnNaNs(int rows) {
    rowsFreeOfNaN = hasNaN(vector) ? -1 : rowsFreeOfNaN + rows;
    if (rowsFreeOfNaN == chunkRows) {
      Objects.requireNonNull(chunks).markFreeOfNaN(rowGroup, leaf);
    }
  }

  /// A NaN's magnitude bits exceed infinity's, which makes the difference negative.
  private static boolean hasNaN(Vector floats) {
    Buffer values = floats.values();
    int count = floats.size();
    long signs = 0;
    if (floats.layout() == Layout.FLOAT64) {
      for (int i = 0; i < count; i++) {
        signs |= 0x7FF0_0000_0000_0000L - (values.getLong(i) & Long.MAX_VALUE);
      }
    } else {
      for (int i = 0; i < count; i++) {
        signs |= 0x7F80_0000 - (values.getInt(i) & Integer.MAX_VALUE);
      }
    }
    return signs < 0;
  }
}

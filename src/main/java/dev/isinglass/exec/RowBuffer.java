package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.Arrays;
import java.util.List;

/// Rows that an operator has copied and owns: any number of them, one vector to a column. Threads
/// may read it at once when appending is over.
public final class RowBuffer implements Batch, AutoCloseable {
  /// Each coded column has scratch arrays on the heap, which the budget does not see.
  private static final int MOST_CODED_COLUMNS = 256;

  private final Memory memory;
  private final ColumnBuilder[] columns;
  private int size;

  /// @param keepCodes whether dictionary-coded strings may stay codes
  public RowBuffer(List<DataType> types, boolean keepCodes, Memory parent) {
    memory = parent.child();
    columns =
        types.stream()
            .map(
                type ->
                    new ColumnBuilder(
                        type, keepCodes && types.size() <= MOST_CODED_COLUMNS, memory))
            .toArray(ColumnBuilder[]::new);
  }

  /// The bytes that a row of these types takes, not counting its strings.
  public static long fixedWidth(List<DataType> types) {
    return types.stream().mapToLong(type -> type.layout().width()).sum();
  }

  /// Makes room for this many rows in all.
  public void reserve(long rows) {
    for (ColumnBuilder column : columns) {
      column.vector().values().ensure(rows * column.vector().layout().width());
    }
  }

  /// Makes room for the text of this many rows in all, if they are like those so far.
  void reserveText(long rows) {
    for (ColumnBuilder column : columns) {
      Vector vector = column.vector();
      if (vector.layout() == Layout.BYTES && vector.dictionary() == null) {
        long bytes = vector.values().getInt(size) * rows / size;
        vector.bytes().ensure(Math.min(bytes + bytes / 16, Integer.MAX_VALUE));
      }
    }
  }

  public void append(Batch batch) {
    append(batch, 0, batch.size());
  }

  public void append(Batch batch, int from, int count) {
    if (count > Integer.MAX_VALUE - size) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "An operator cannot hold 2 billion rows in memory");
    }
    for (int index = 0; index < columns.length; index++) {
      columns[index].append(batch.column(index), from, count);
    }
    size += count;
  }

  /// Appends the rows `rows[from..from + count)` of a batch, to a buffer that keeps no codes.
  public void append(Batch batch, int[] rows, int from, int count) {
    for (int index = 0; index < columns.length; index++) {
      columns[index].append(batch.column(index), rows, from, count);
    }
    size += count;
  }

  @Override
  public int size() {
    return size;
  }

  public int width() {
    return columns.length;
  }

  @Override
  public Vector column(int index) {
    return columns[index].vector();
  }

  /// Roughly the bytes that the rows take.
  public long byteSize() {
    long bytes = 0;
    for (ColumnBuilder column : columns) {
      bytes += column.byteSize();
    }
    return bytes;
  }

  /// The memory that this holds, which for a few rows may be far more than they take.
  long heldBytes() {
    return memory.used();
  }

  /// How much more this would hold with `more` rows like those so far, of which there are some.
  long growthFor(int more) {
    double scale = 1 + (double) more / size;
    long growth = 0;
    for (ColumnBuilder column : columns) {
      Vector vector = column.vector();
      long fixed = (long) size * vector.layout().width();
      growth += vector.values().growthFor((long) (fixed * scale));
      if (vector.byteSize() > fixed) {
        growth += vector.bytes().growthFor((long) ((vector.byteSize() - fixed) * scale));
      }
    }
    return growth;
  }

  /// The most bytes that any one column takes: what growing may copy.
  public long largestColumnBytes() {
    return Arrays.stream(columns).mapToLong(ColumnBuilder::byteSize).max().orElse(0);
  }

  @Override
  public void close() {
    memory.close();
  }
}

package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.hash.StringIds;
import dev.isinglass.exec.hash.StringTable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/// Collects one column. While its strings arrive as codes into small dictionaries it keeps them as
/// codes, into one dictionary of its own.
final class ColumnBuilder {
  private static final int LARGEST_DICTIONARY = 1 << 15;
  private static final long ALWAYS_SPELT_BYTES = 1L << 20;
  private static final long MOST_SPELT_BYTES = 1L << 29;

  private final Memory memory;
  private final boolean keepCodes;
  private Vector vector;
  private @Nullable StringIds codes;
  private boolean tooLargeToSpellOut;
  private int[] scratch = new int[0];

  ColumnBuilder(DataType type, boolean keepCodes, Memory memory) {
    this.memory = memory;
    this.keepCodes = keepCodes;
    this.vector = new Vector(type, memory);
  }

  Vector vector() {
    return vector;
  }

  /// Roughly the bytes that the rows take, their dictionary included.
  long byteSize() {
    Vector own = vector.dictionary();
    return vector.byteSize() + (own == null ? 0 : own.byteSize());
  }

  /// Appends the rows `rows[from..from + count)`, to a column that keeps no codes.
  void append(Vector source, int[] rows, int from, int count) {
    Copy.append(source, rows, from, count, vector);
  }

  void append(Vector source, int from, int count) {
    Vector dictionary = source.dictionary();
    boolean coded = keepCodes && dictionary != null && dictionary.size() <= LARGEST_DICTIONARY;
    if (coded && vector.size() == 0 && count > 0) {
      StringTable table = new StringTable(vector.type(), memory);
      codes = new StringIds(table, true);
      scratch = new int[Batch.CAPACITY];
      vector.resetCodes(0, table.entries());
    }
    Vector own = vector.dictionary();
    if (own != null && !tooLargeToSpellOut && (!coded || own.size() > 2 * LARGEST_DICTIONARY)) {
      dropCodes();
    }
    if (codes == null) {
      Copy.append(source, from, count, vector);
    } else {
      appendCodes(codes, source, from, count);
    }
  }

  private void appendCodes(StringIds ids, Vector source, int from, int count) {
    int at = vector.extend(count);
    for (int done = 0; done < count; done += scratch.length) {
      int step = Math.min(scratch.length, count - done);
      ids.map(source, from + done, step, scratch);
      MemorySegment.copy(
          scratch, 0, vector.values().segment(), ValueLayout.JAVA_INT, 4L * (at + done), step);
    }
    Copy.nulls(source, from, count, vector, at);
  }

  /// Spells the strings out, unless that one step would take memory that the query does not have.
  private void dropCodes() {
    long bytes = 0;
    for (int row = 0; row < vector.size(); row++) {
      bytes += Integer.BYTES + vector.end(row) - vector.start(row);
    }
    tooLargeToSpellOut =
        bytes > Math.clamp(memory.headroom() / 4, ALWAYS_SPELT_BYTES, MOST_SPELT_BYTES);
    if (tooLargeToSpellOut) {
      return;
    }
    Vector plain = new Vector(vector.type(), memory);
    Copy.append(vector, 0, vector.size(), plain);
    vector.release();
    vector = plain;
    codes = null;
  }
}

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

  private final Memory memory;
  private final boolean keepCodes;
  private Vector vector;
  private @Nullable StringIds codes;
  private int[] scratch = new int[0];

  ColumnBuilder(DataType type, boolean keepCodes, Memory memory) {
    this.memory = memory;
    this.keepCodes = keepCodes;
    this.vector = new Vector(type, memory);
  }

  Vector vector() {
    return vector;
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
    if (own != null && (!coded || own.size() > 2 * LARGEST_DICTIONARY)) {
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

  private void dropCodes() {
    Vector plain = new Vector(vector.type(), memory);
    Copy.append(vector, 0, vector.size(), plain);
    vector.release();
    vector = plain;
    codes = null;
  }
}

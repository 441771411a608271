package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Rows that point into other values: a dictionary's entries, or those of runs.
final class EncodedColumn extends Column {
  /// Codes, or the ends of runs.
  private final Column pointers;
  private final Supplier<Vector> source;
  private @Nullable Vector entries;
  private @Nullable Vector ends;
  private int[] picks = new int[0];
  private int[] scratch = new int[0];

  EncodedColumn(ArrowField field, BatchLayout.Node node, Context context) {
    super(field, node, context);
    if (field.dictionary() != null) {
      this.pointers = Column.of(field.dictionary().indices(), node, context);
      this.source = () -> context.dictionaries().apply(field);
    } else {
      this.pointers = Column.of(field.children().getFirst(), node.children().getFirst(), context);
      Column values = Column.of(field.children().getLast(), node.children().getLast(), context);
      this.source = () -> values.read(0, pointers.length());
    }
  }

  @Override
  void decode(long from, int count) {
    if (field.dictionary() == null) {
      pickRuns(from, count);
    } else if (!pickCodes(from, count)) {
      out.resetToNulls(count); // A stream may leave out a dictionary that no row uses.
      return;
    }
    Vector values = entries();
    if (out.layout() == Layout.BYTES && values.dictionary() == null && !values.mayHaveNulls()) {
      out.resetCodes(count, values);
      for (int row = 0; row < count; row++) {
        out.values().setInt(row, Math.max(picks[row], 0));
        if (picks[row] < 0) {
          out.setNull(row);
        }
      }
    } else {
      Copy.gatherOrNull(values, picks, count, out, scratch);
    }
  }

  private Vector entries() {
    if (entries == null) {
      entries = source.get();
    }
    return entries;
  }

  /// False if every row is NULL.
  private boolean pickCodes(long from, int count) {
    Vector codes = pointers.read(from, count);
    if (codes.nullCount() == count) {
      return false;
    }
    makeRoom(count);
    int size = entries().size();
    for (int row = 0; row < count; row++) {
      long code = codes.values().getLong(row);
      if (codes.isNull(row)) {
        code = -1;
      } else if (code < 0 || code >= size) {
        throw new MalformedFileException(
            "column " + field.name() + " points outside its dictionary");
      }
      picks[row] = (int) code;
    }
    return true;
  }

  private void pickRuns(long from, int count) {
    if (ends == null) {
      ends = pointers.read(0, pointers.length());
    }
    makeRoom(count);
    Buffer stops = ends.values();
    int width = ends.layout().width();
    int run = 0;
    for (int step = Integer.highestOneBit(ends.size()); step > 0; step /= 2) {
      run += run + step <= ends.size() && integer(stops, run + step - 1L, width) <= from ? step : 0;
    }
    for (int row = 0; row < count; row++) {
      while (run < ends.size() && integer(stops, run, width) <= from + row) {
        run++;
      }
      if (run == ends.size()) {
        throw new MalformedFileException("the runs of column " + field.name() + " end too early");
      }
      picks[row] = run;
    }
  }

  private void makeRoom(int count) {
    if (picks.length < count) {
      out.reset(count); // Accounted, so it fails first if the count is beyond the budget.
      picks = new int[count];
      scratch = new int[count];
    }
  }
}

package dev.isinglass.storage.csv;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// A header and the rows of units under it, which come again where files were joined end to end.
final class Heading {
  private final List<byte[][]> rows = new ArrayList<>();

  /// Takes the cursor's row as the next of the heading.
  void add(Rows cursor) {
    byte[][] cells = new byte[cursor.extent()][];
    for (int column = 0; column < cells.length; column++) {
      CsvCell cell = cursor.cell(column).strip();
      cells[column] = Arrays.copyOfRange(cell.bytes, cell.from, cell.to);
    }
    rows.add(cells);
  }

  /// Whether the cursor's row is a row of the heading again.
  ///
  /// @param passed how many rows just before it were
  boolean isRepeated(Rows cursor, int passed) {
    return !rows.isEmpty()
        && (matches(rows.getFirst(), cursor)
            || (passed > 0 && matches(rows.get(passed % rows.size()), cursor)));
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(rows.size());
    for (byte[][] row : rows) {
      out.writeInt(row.length);
      for (byte[] cell : row) {
        out.writeInt(cell.length);
        out.write(cell);
      }
    }
  }

  static Heading read(DataInput in) throws IOException {
    Heading heading = new Heading();
    for (int left = in.readInt(); left > 0; left--) {
      byte[][] row = new byte[in.readInt()][];
      for (int column = 0; column < row.length; column++) {
        row[column] = new byte[in.readInt()];
        in.readFully(row[column]);
      }
      heading.rows.add(row);
    }
    return heading;
  }

  private static boolean matches(byte[][] row, Rows cursor) {
    for (int column = 0; column < row.length; column++) {
      CsvCell cell = cursor.cell(column).strip();
      if (!Arrays.equals(row[column], 0, row[column].length, cell.bytes, cell.from, cell.to)) {
        return false;
      }
    }
    return cursor.extent() == row.length;
  }
}

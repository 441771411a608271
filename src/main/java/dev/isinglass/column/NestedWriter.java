package dev.isinglass.column;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Appends nested values to a vector, item by item, in the form that [Items] describes. Whatever is
/// added while no value is open is a row. `[1, NULL]` is `begin`, `add`, `addNull`, `end`.
public final class NestedWriter {
  private final Vector out;

  /// The ends of the items of all open values, outermost first.
  private final Buffer ends;

  /// For each open value, where its bytes start, and where in `ends` its items do.
  private int[] starts = new int[4];

  private int[] firstItems = new int[4];
  private int depth;
  private int items;
  private int position;

  NestedWriter(Vector out, Buffer ends) {
    this.out = out;
    this.ends = ends;
  }

  /// Opens a list, a map, a map's entry or a struct.
  public void begin() {
    int start = take(0);
    if (depth == starts.length) {
      starts = Arrays.copyOf(starts, 2 * depth);
      firstItems = Arrays.copyOf(firstItems, 2 * depth);
    }
    starts[depth] = start;
    firstItems[depth++] = items;
  }

  public void end() {
    close(0);
  }

  /// Ends a list whose items describe a series; see [Items#isSeries].
  public void endSeries() {
    close(Items.FLAG);
  }

  public void addNull() {
    if (depth == 0) {
      out.appendNull();
    } else {
      endItem(Items.FLAG);
    }
  }

  /// Adds a row of a vector of the type that is due.
  public void add(Vector source, int row) {
    if (source.isNull(row) || source.type().kind() == Kind.NULL) {
      addNull();
    } else if (source.layout() == Layout.BYTES) {
      addBytes(source.text(), source.start(row), source.end(row) - source.start(row));
    } else {
      int width = source.layout().width();
      addBytes(source.values(), (long) row * width, width);
    }
  }

  /// Adds a boxed value of the type that is due.
  public void add(DataType type, @Nullable Object value) {
    if (value == null) {
      addNull();
    } else if (value instanceof List<?> parts) {
      addParts(type, parts);
    } else if (type.layout() == Layout.BYTES) {
      byte[] bytes = Values.bytes(value);
      int at = take(bytes.length);
      out.bytes().copyFrom(bytes, 0, at, bytes.length);
      endItem(0);
    } else {
      int at = take(type.layout().width());
      Values.write(type, value, out.bytes(), at);
      endItem(0);
    }
  }

  /// Adds a value in its stored form.
  public void addBytes(Buffer source, long from, int length) {
    int at = take(length);
    Bytes.copy(source, from, out.bytes(), at, length);
    endItem(0);
  }

  /// Forgets the values that a failure left open.
  void reset() {
    depth = 0;
    items = 0;
  }

  private void addParts(DataType type, List<?> parts) {
    if (parts instanceof Items stored && stored.copyTo(this, type)) {
      return;
    }
    begin();
    for (int index = 0; index < parts.size(); index++) {
      add(type.item(index), parts.get(index));
    }
    end();
  }

  private void close(int flag) {
    int first = firstItems[depth - 1];
    long table = (long) Integer.BYTES * (items - first);
    int at = take(table + Integer.BYTES);
    if (table > 0) {
      out.bytes().copyFrom(ends, (long) Integer.BYTES * first, at, table);
    }
    out.bytes().setIntAt(at + table, (items - first) | flag);
    items = first;
    depth--;
    endItem(0);
  }

  /// Makes room for the next bytes, and returns where they go.
  private int take(long length) {
    int at = depth == 0 ? out.values().getInt(out.size()) : position;
    out.ensureBytes(at + length);
    position = (int) (at + length);
    return at;
  }

  private void endItem(int flag) {
    if (depth == 0) {
      out.values().setInt(out.extend(1) + 1L, position);
    } else {
      out.ensureBytes(position + (long) Integer.BYTES * items); // Fails before `items` can wrap.
      ends.ensure(Integer.BYTES * (items + 1L))
          .setInt(items++, (position - starts[depth - 1]) | flag);
    }
  }
}

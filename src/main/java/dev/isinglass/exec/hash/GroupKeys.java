package dev.isinglass.exec.hash;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import java.lang.foreign.ValueLayout;
import java.util.List;

/// A [KeyTable] that can give its keys back. A string is held once, by the table that numbers it.
public final class GroupKeys {
  /// A key's strings are given back as codes if this many groups share each.
  private static final int GROUPS_PER_CODE = 8;

  private final KeyTable table;

  /// Each key's values, or the ids of its strings.
  private final Vector[] columns;

  private final int[] freshRows = new int[Batch.CAPACITY];

  public GroupKeys(List<DataType> types, Memory memory) {
    table = new KeyTable(types, memory);
    columns =
        Vector.allocate(
            types.stream().map(type -> type.layout().isFixed() ? type : DataType.INTEGER).toList(),
            memory);
  }

  public int size() {
    return table.size();
  }

  /// Makes room for about this many keys.
  public void reserve(int keys) {
    table.reserve(keys);
  }

  /// Writes the id of each of a batch's keys, adding those that are new.
  public void insert(Vector[] keys, int count, int[] ids) {
    int before = table.size();
    table.insert(keys, count, ids);
    if (table.size() == before) {
      return;
    }
    int fresh = KeyTable.firstRows(ids, count, before, freshRows);
    for (int key = 0; key < keys.length; key++) {
      if (table.strings(key) == null) {
        Copy.append(keys[key], freshRows, 0, fresh, columns[key]);
        Order.normalizeFloats(columns[key], before);
      } else {
        appendFresh(table.lastStringIds(key), fresh, columns[key]);
      }
    }
  }

  private void appendFresh(int[] stringIds, int fresh, Vector column) {
    long at = column.extend(fresh);
    Buffer values = column.values();
    for (int i = 0; i < fresh; i++) {
      values.setInt(at + i, stringIds[freshRows[i]]);
    }
  }

  /// Makes `out` one column of the keys with ids from `from` on. Many threads may read at once.
  public void read(int key, int from, int count, Vector out) {
    StringTable strings = table.strings(key);
    if (strings == null) {
      Copy.slice(columns[key], from, count, out);
      return;
    }
    int[] stringIds =
        columns[key]
            .values()
            .segment()
            .asSlice(4L * from, 4L * count)
            .toArray(ValueLayout.JAVA_INT);
    out.clear();
    Vector entries = strings.entries();
    if (entries.size() > 0
        && entries.size() <= size() / GROUPS_PER_CODE
        && entries.type().equals(out.type())) {
      out.resetCodes(count, entries);
      out.values().copyFrom(columns[key].values(), 4L * from, 0, 4L * count);
    } else if (columns.length == 1) {
      Copy.append(entries, from, count, out);
    } else {
      Copy.append(entries, stringIds, 0, count, out);
    }
    for (int i = 0; i < count; i++) {
      if (strings.isNull(stringIds[i])) {
        out.setNull(i);
      }
    }
  }
}

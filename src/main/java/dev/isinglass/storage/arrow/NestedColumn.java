package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Memory;
import dev.isinglass.column.NestedWriter;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.arrow.ArrowField.Storage;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;

/// Lists, maps and structs.
final class NestedColumn extends Column {
  private static final int BATCH_ELEMENTS = 1 << 18;

  private final List<Column> children = new ArrayList<>();
  private final Buffer offsets;
  private final Buffer sizes;
  private final Vector nulls;

  NestedColumn(ArrowField field, BatchLayout.Node node, Context context) {
    super(field, node, context);
    Memory memory = context.memory();
    this.offsets = memory.buffer();
    this.sizes = memory.buffer();
    this.nulls = new Vector(DataType.NULL, memory);
    for (int index = 0; index < field.children().size(); index++) {
      children.add(Column.of(field.children().get(index), node.children().get(index), context));
    }
  }

  @Override
  int affordableRows(long from, int count) {
    if (field.storage() == Storage.STRUCT) {
      return children.stream()
          .mapToInt(child -> child.affordableRows(from, count))
          .min()
          .orElse(count);
    }
    return switch (field.storage()) {
      case LIST -> rowsWithin(from, count, BATCH_ELEMENTS, offsets);
      case FIXED_LIST -> Math.clamp(BATCH_ELEMENTS / Math.max(field.width(), 1), 1, count);
      default -> count;
    };
  }

  @Override
  void decode(long from, int count) {
    if (field.storage() == Storage.STRUCT) {
      decodeStructs(from, count);
    } else {
      decodeLists(from, count);
    }
  }

  private void decodeStructs(long from, int count) {
    List<Vector> members = children.stream().map(child -> child.read(from, count)).toList();
    start(from, count);
    NestedWriter writer = rewrite();
    for (int row = 0; row < count; row++) {
      if (nulls.isNull(row)) {
        writer.addNull();
        continue;
      }
      writer.begin();
      for (Vector member : members) {
        writer.add(member, row);
      }
      writer.end();
    }
  }

  private void decodeLists(long from, int count) {
    int width = field.width();
    if (field.storage() == Storage.LIST) {
      region(1).read(from * width, (count + 1L) * width, offsets);
    } else if (field.storage() == Storage.LIST_VIEW) {
      region(1).read(from * width, (long) count * width, offsets);
      region(2).read(from * width, (long) count * width, sizes);
    }
    start(from, count);
    long low = Long.MAX_VALUE;
    long high = 0;
    for (int row = 0; row < count; row++) {
      long size = out.isNull(row) ? 0 : size(row);
      if (size < 0) {
        throw new MalformedFileException("column " + field.name() + " has damaged offsets");
      }
      if (size > 0) {
        low = Math.min(low, first(from, row));
        high = Math.max(high, Math.addExact(first(from, row), size));
      }
    }
    low = Math.min(low, high);
    Vector elements = children.getFirst().read(low, high - low);
    NestedWriter writer = rewrite();
    for (int row = 0; row < count; row++) {
      if (nulls.isNull(row)) {
        writer.addNull();
        continue;
      }
      writer.begin();
      for (long index = 0, size = size(row); index < size; index++) {
        int element = (int) (first(from, row) - low + index);
        if (field.type().kind() == Kind.MAP && elements.isNull(element)) {
          throw new MalformedFileException("column " + field.name() + " has a NULL map entry");
        }
        writer.add(elements, element);
      }
      writer.end();
    }
  }

  /// Moves the NULLs of [#out] to `nulls`, and empties it for the values.
  private NestedWriter rewrite() {
    nulls.reset(out.size());
    nulls.addNullsOf(out);
    out.clear();
    return out.nested();
  }

  private long first(long from, int row) {
    return field.storage() == Storage.FIXED_LIST
        ? (from + row) * field.width()
        : integer(offsets, row, field.width());
  }

  private long size(int row) {
    return switch (field.storage()) {
      case FIXED_LIST -> field.width();
      case LIST_VIEW -> integer(sizes, row, field.width());
      default -> integer(offsets, row + 1L, field.width()) - integer(offsets, row, field.width());
    };
  }
}

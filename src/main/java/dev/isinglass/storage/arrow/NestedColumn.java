package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.arrow.ArrowField.Storage;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lists, maps and structs, as boxed values.
final class NestedColumn extends Column {
  private static final int BATCH_ELEMENTS = 1 << 18;
  private static final int BYTES_PER_BOX = 32;

  private final Memory memory;
  private final List<Column> children = new ArrayList<>();
  private final Buffer offsets;
  private final Buffer sizes;
  private long reserved;

  NestedColumn(ArrowField field, BatchLayout.Node node, Context context) {
    super(field, node, context);
    this.memory = context.memory();
    this.offsets = memory.buffer();
    this.sizes = memory.buffer();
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
    reserve(count * (members.size() + 1L));
    start(from, count);
    for (int row = 0; row < count; row++) {
      List<@Nullable Object> values = new ArrayList<>(members.size());
      for (Vector member : members) {
        values.add(Values.get(member, row));
      }
      out.objects()[row] = values;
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
    long total = 0;
    for (int row = 0; row < count; row++) {
      long size = out.isNull(row) ? 0 : size(row);
      if (size < 0) {
        throw new MalformedFileException("column " + field.name() + " has damaged offsets");
      }
      if (size > 0) {
        low = Math.min(low, first(from, row));
        high = Math.max(high, Math.addExact(first(from, row), size));
        total += size;
      }
    }
    low = Math.min(low, high);
    Vector elements = children.getFirst().read(low, high - low);
    reserve(total + count);
    for (int row = 0; row < count; row++) {
      int size = out.isNull(row) ? 0 : (int) size(row);
      List<@Nullable Object> values = new ArrayList<>(size);
      for (int index = 0; index < size; index++) {
        values.add(Values.get(elements, (int) (first(from, row) - low) + index));
      }
      if (field.type().kind() == Kind.MAP && values.contains(null)) {
        throw new MalformedFileException("column " + field.name() + " has a NULL map entry");
      }
      out.objects()[row] = values;
    }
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

  /// Accounts the heap of the largest batch so far to the query.
  private void reserve(long boxes) {
    if (boxes > reserved) {
      memory.reserve((boxes - reserved) * BYTES_PER_BOX);
      reserved = boxes;
    }
  }
}

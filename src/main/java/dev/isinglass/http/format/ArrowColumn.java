package dev.isinglass.http.format;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Adds one column's vectors to Arrow messages. Most types are in Arrow's layout already and are
/// sent from where they lie; the rest go through scratch space that is reused for every batch.
///
/// What lies under a NULL is recycled memory, perhaps another query's, so it is sent as zeros.
final class ArrowColumn {
  private final DataType type;
  private final Buffer scratch;
  private final Vector[] parts;
  private final List<ArrowColumn> children;

  ArrowColumn(DataType type, Memory memory) {
    this.type = type;
    this.scratch = memory.buffer();
    List<DataType> childTypes = type.children().stream().map(Field::type).toList();
    this.parts =
        Vector.allocate(
            type.layout() == Layout.BYTES && !type.kind().isNested() ? List.of(type) : childTypes,
            memory);
    this.children = childTypes.stream().map(child -> new ArrowColumn(child, memory)).toList();
  }

  /// Adds the field node and the validity bitmap, and returns the number of NULLs.
  static int addHeader(Vector vector, ArrowMessage message) {
    int nulls = vector.nullCount();
    message.addNode(vector.size(), nulls);
    message.addBuffer(vector.validity(), nulls == 0 ? 0 : Math.ceilDiv(vector.size(), 8));
    return nulls;
  }

  void add(Vector vector, ArrowMessage message) {
    int rows = vector.size();
    if (type.kind() == Kind.NULL) {
      message.addNode(rows, rows);
      return;
    }
    boolean hasNulls = addHeader(vector, message) > 0;
    switch (type.kind()) {
      case NULL, BOOLEAN -> addBits(vector, message);
      case TINYINT -> addFixed(vector, narrowToBytes(vector), 1, hasNulls, message);
      case SMALLINT -> addFixed(vector, narrowToShorts(vector), 2, hasNulls, message);
      case DECIMAL -> addFixed(vector, decimals(vector), 16, hasNulls, message);
      case INTERVAL_MONTHS -> addFixed(vector, monthsDaysNanos(vector), 16, hasNulls, message);
      case INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ, INTERVAL ->
          addFixed(vector, vector.values(), vector.layout().width(), hasNulls, message);
      case VARCHAR, VARBINARY -> addStrings(vector, message);
      case LIST, MAP -> addElements(vector, message);
      case STRUCT -> addFields(vector, message);
    }
  }

  private void addFixed(
      Vector vector, Buffer values, int width, boolean hasNulls, ArrowMessage message) {
    long bytes = (long) vector.size() * width;
    if (!hasNulls) {
      message.addBuffer(values, bytes);
      return;
    }
    if (!values.equals(scratch)) {
      scratch.reset(bytes).copyFrom(values, 0, 0, bytes);
    }
    zeroNulls(vector, width);
    message.addBuffer(scratch, bytes);
  }

  private void zeroNulls(Vector vector, int width) {
    int rows = vector.size();
    for (int word = 0; word < Vector.words(rows); word++) {
      for (long nulls = ~vector.validity().getLong(word); nulls != 0; nulls &= nulls - 1) {
        long row = word * 64L + Long.numberOfTrailingZeros(nulls);
        if (row >= rows) {
          return;
        }
        switch (width) {
          case 4 -> scratch.setInt(row, 0);
          case 8 -> scratch.setLong(row, 0);
          default -> scratch.fill(row * width, width, 0);
        }
      }
    }
  }

  private void addBits(Vector vector, ArrowMessage message) {
    int rows = vector.size();
    Buffer values = vector.values();
    scratch.reset(Vector.words(rows) * 8L);
    for (int word = 0; word < Vector.words(rows); word++) {
      long bits = 0;
      int count = Math.min(64, rows - word * 64);
      for (int bit = 0; bit < count; bit++) {
        bits |= (values.getByte(word * 64L + bit) & 1L) << bit;
      }
      scratch.setLong(word, vector.mayHaveNulls() ? bits & vector.validity().getLong(word) : bits);
    }
    message.addBuffer(scratch, Math.ceilDiv(rows, 8));
  }

  private Buffer narrowToBytes(Vector vector) {
    scratch.reset(vector.size());
    for (int row = 0; row < vector.size(); row++) {
      scratch.setByte(row, vector.values().getInt(row));
    }
    return scratch;
  }

  private Buffer narrowToShorts(Vector vector) {
    MemorySegment shorts = scratch.reset(vector.size() * 2L).segment();
    for (int row = 0; row < vector.size(); row++) {
      shorts.setAtIndex(JAVA_SHORT_UNALIGNED, row, (short) vector.values().getInt(row));
    }
    return scratch;
  }

  private Buffer decimals(Vector vector) {
    if (vector.layout() == Layout.INT128) {
      return vector.values();
    }
    scratch.reset(vector.size() * 16L);
    for (int row = 0; row < vector.size(); row++) {
      long unscaled = vector.values().getLong(row);
      scratch.setLong(2L * row, unscaled);
      scratch.setLong(2L * row + 1, unscaled >> 63);
    }
    return scratch;
  }

  private Buffer monthsDaysNanos(Vector vector) {
    scratch.reset(vector.size() * 16L).fill(0, vector.size() * 16L, 0);
    for (int row = 0; row < vector.size(); row++) {
      scratch.setInt(4L * row, vector.values().getInt(row));
    }
    return scratch;
  }

  private void addStrings(Vector vector, ArrowMessage message) {
    Vector plain = vector;
    if (vector.dictionary() != null) {
      plain = parts[0];
      plain.clear();
      Copy.append(vector, 0, vector.size(), plain);
    }
    addPlainStrings(plain, message);
  }

  static void addPlainStrings(Vector plain, ArrowMessage message) {
    message.addBuffer(plain.values(), (plain.size() + 1L) * Integer.BYTES);
    message.addBuffer(plain.bytes(), plain.values().getInt(plain.size()));
  }

  /// Lists and maps: offsets, then the elements, which for a map are structs of key and value.
  private void addElements(Vector vector, ArrowMessage message) {
    clearParts();
    int rows = vector.size();
    scratch.reset((rows + 1L) * Integer.BYTES).setInt(0, 0);
    for (int row = 0; row < rows; row++) {
      if (!vector.isNull(row)) {
        Items elements = Items.of(vector, row);
        for (int index = 0; index < elements.size(); index++) {
          if (type.kind() == Kind.MAP) {
            appendFields(elements.nested(index));
          } else {
            elements.appendTo(index, parts[0]);
          }
        }
      }
      scratch.setInt(row + 1L, parts[0].size());
    }
    message.addBuffer(scratch, (rows + 1L) * Integer.BYTES);
    if (type.kind() == Kind.MAP) {
      message.addNode(parts[0].size(), 0);
      message.addBuffer(scratch, 0);
    }
    addParts(message);
  }

  private void addFields(Vector vector, ArrowMessage message) {
    clearParts();
    for (int row = 0; row < vector.size(); row++) {
      appendFields(vector.isNull(row) ? null : Items.of(vector, row));
    }
    addParts(message);
  }

  private void appendFields(@Nullable Items struct) {
    for (int field = 0; field < parts.length; field++) {
      if (struct == null) {
        parts[field].appendNull();
      } else {
        struct.appendTo(field, parts[field]);
      }
    }
  }

  private void clearParts() {
    for (Vector part : parts) {
      part.clear();
    }
  }

  private void addParts(ArrowMessage message) {
    for (int part = 0; part < parts.length; part++) {
      children.get(part).add(parts[part], message);
    }
  }
}

package dev.isinglass.storage.array.table;

import com.github.benmanes.caffeine.cache.Interner;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.array.model.Attribute;
import java.util.List;
import java.util.stream.Stream;

/// What a column is, apart from where its values lie. The files of an archive have hundreds that
/// are alike, and share them.
record ArrayColumn(Field field, ColumnNotes notes, Content content) {
  private static final Interner<ArrayColumn> SHARED = Interner.newWeakInterner();

  sealed interface Content {}

  record Decoded(ValueDecoder decoder) implements Content {}

  /// An attribute's value, boxed.
  record Fixed(Object value) implements Content {}

  record Refused(String reason) implements Content {}

  static ArrayColumn of(String name, DataType type, ColumnNotes notes, Content content) {
    return SHARED.intern(new ArrayColumn(new Field(name, type), notes, content));
  }

  /// The hidden column of an attribute: a single value, or a list.
  static ArrayColumn ofAttribute(String name, Attribute attribute) {
    List<Object> values = attribute.values();
    DataType type;
    Stream<Object> boxed;
    if (values.stream().allMatch(Long.class::isInstance)) {
      type = DataType.BIGINT;
      boxed = values.stream();
    } else if (values.stream().allMatch(Number.class::isInstance)) {
      type = values.getFirst() instanceof Float ? DataType.REAL : DataType.DOUBLE;
      boxed = values.stream().map(value -> ((Number) value).doubleValue());
    } else {
      type = DataType.VARCHAR;
      boxed = values.stream().map(Object::toString);
    }
    List<Object> items = boxed.toList();
    return items.size() == 1
        ? of(name, type, ColumnNotes.HIDDEN, new Fixed(items.getFirst()))
        : of(name, DataType.list(type), ColumnNotes.HIDDEN, new Fixed(items));
  }
}

package dev.isinglass.storage.parquet;

import dev.isinglass.column.Schema;
import dev.isinglass.storage.ColumnNotes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A file's columns, as SQL sees them and as they are stored.
///
/// @param shapes by column; null for one that cannot be read
/// @param unreadable by column, the reason for each null shape
/// @param flatLeaves by primitive column; null unless it can be read and is in no list or map
record FileSchema(
    Schema schema,
    List<@Nullable ColumnShape> shapes,
    Map<Integer, String> unreadable,
    List<@Nullable Leaf> flatLeaves,
    List<ColumnNotes> notes) {

  /// The column's one leaf, if it is flat.
  @Nullable Leaf flat(int column) {
    return shapes.get(column) instanceof ColumnShape.Value(Leaf leaf) ? leaf : null;
  }

  /// The leaf that some fields of structs lead to, if they lead to one.
  @Nullable Leaf member(int column, List<Integer> path) {
    ColumnShape shape = shapes.get(column);
    for (int position : path) {
      shape = shape instanceof ColumnShape.Struct struct ? struct.members().get(position) : null;
    }
    return shape instanceof ColumnShape.Value(Leaf leaf) ? leaf : null;
  }
}

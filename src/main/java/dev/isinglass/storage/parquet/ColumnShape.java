package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import java.util.List;
import java.util.stream.Stream;

/// A column's tree, with the levels that rebuild its values from its leaves.
sealed interface ColumnShape {
  DataType type();

  /// The definition level from which this is not NULL.
  int definition();

  default Stream<Leaf> leaves() {
    return switch (this) {
      case Value value -> Stream.of(value.leaf());
      case Struct struct -> struct.members().stream().flatMap(ColumnShape::leaves);
      case Repeated list -> list.element().leaves();
    };
  }

  record Value(Leaf leaf) implements ColumnShape {
    @Override
    public DataType type() {
      return leaf.type();
    }

    @Override
    public int definition() {
      return leaf.definition();
    }
  }

  record Struct(DataType type, int definition, List<ColumnShape> members) implements ColumnShape {}

  /// A list, or a map as a list of two-member structs. It has elements from one level above
  /// `definition`.
  ///
  /// @param repetition the level at which another element follows
  record Repeated(DataType type, int definition, int repetition, ColumnShape element)
      implements ColumnShape {}
}

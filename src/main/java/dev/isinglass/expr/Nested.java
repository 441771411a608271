package dev.isinglass.expr;

import dev.isinglass.column.DataType;

/// Lists, maps and structs, which are all boxed as a `List` of items.
public final class Nested {
  private Nested() {}

  /// The type of the item at `index`: an element, an entry as a struct, or a field.
  public static DataType itemType(DataType type, int index) {
    return switch (type.kind()) {
      case LIST -> type.child(0);
      case MAP -> DataType.struct(type.children());
      case STRUCT -> type.child(index);
      default -> throw new IllegalArgumentException(type + " has no items");
    };
  }
}

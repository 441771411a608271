package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// Takes one column apart into leaves, with the levels that let a reader put it together again.
final class ColumnShredder {
  private final WriterOptions options;
  private final List<SchemaElement> elements;
  private final List<LeafWriter> allLeaves;
  private final Node root;

  /// @param levels those at which the node is present
  /// @param leaves those below the node
  private record Node(
      DataType type,
      boolean required,
      Levels levels,
      List<Node> children,
      List<LeafWriter> leaves) {}

  /// A place in the schema's tree.
  record Levels(List<String> path, int definition, int repetition) {
    Levels below(String name, int definitions, int repetitions) {
      return new Levels(
          Stream.concat(path.stream(), Stream.of(name)).toList(),
          definition + definitions,
          repetition + repetitions);
    }
  }

  /// Adds the column's schema elements and leaves to the file's.
  ColumnShredder(
      Field field, WriterOptions options, List<SchemaElement> elements, List<LeafWriter> leaves) {
    this.options = options;
    this.elements = elements;
    this.allLeaves = leaves;
    this.root = node(field, false, new Levels(List.of(), 0, 0));
  }

  void write(Vector vector, int from, int count) {
    if (!root.type().kind().isNested()) {
      root.leaves().getFirst().writeRows(vector, from, count);
      return;
    }
    for (int row = from; row < from + count; row++) {
      shred(root, Values.borrow(vector, row), 0);
    }
  }

  private Node node(Field field, boolean required, Levels parent) {
    DataType type = field.type();
    Levels levels = parent.below(field.name(), required ? 0 : 1, 0);
    SchemaElement element =
        new SchemaElement(field.name())
            .setRepetition_type(
                required ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
    elements.add(element);
    int firstLeaf = allLeaves.size();
    Levels inner = levels;
    switch (type.kind()) {
      case LIST -> {
        element
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType()));
        inner = repeated(element, "list", type, levels);
      }
      case MAP -> {
        element.setConverted_type(ConvertedType.MAP).setLogicalType(LogicalType.MAP(new MapType()));
        inner = repeated(element, "key_value", type, levels);
      }
      case STRUCT -> {
        if (type.children().isEmpty()) {
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED, "Parquet cannot hold the empty struct " + field.name());
        }
        element.setNum_children(type.children().size());
      }
      default -> {
        StoredTypes.describe(type, element);
        allLeaves.add(new LeafWriter(type, element.type, levels, options));
      }
    }
    List<Node> children = new ArrayList<>();
    for (Field child : type.children()) {
      children.add(node(child, type.kind() == Kind.MAP && children.isEmpty(), inner));
    }
    return new Node(
        type,
        required,
        levels,
        children,
        List.copyOf(allLeaves.subList(firstLeaf, allLeaves.size())));
  }

  private Levels repeated(SchemaElement parent, String name, DataType type, Levels levels) {
    parent.setNum_children(1);
    elements.add(
        new SchemaElement(name)
            .setRepetition_type(FieldRepetitionType.REPEATED)
            .setNum_children(type.children().size()));
    return levels.below(name, 1, 1);
  }

  private static void shred(Node node, @Nullable Object value, int repetition) {
    int definition = node.levels().definition();
    if (value == null) {
      if (node.required()) {
        throw new IsinglassException(ErrorCode.BAD_VALUE, "Parquet cannot hold a NULL map key");
      }
      node.leaves().forEach(leaf -> leaf.writeNull(repetition, definition - 1));
    } else if (!(value instanceof List<?> parts)) {
      node.leaves().getFirst().writeBoxed(value, repetition);
    } else if (node.type().kind() == Kind.STRUCT) {
      shredMembers(node, parts, repetition);
    } else if (parts.isEmpty()) {
      node.leaves().forEach(leaf -> leaf.writeNull(repetition, definition));
    } else {
      int level = repetition;
      for (Object part : parts) {
        if (node.type().kind() == Kind.MAP) {
          shredMembers(node, (List<?>) Objects.requireNonNull(part), level);
        } else {
          shred(node.children().getFirst(), part, level);
        }
        level = node.levels().repetition() + 1;
      }
    }
  }

  private static void shredMembers(Node node, List<?> members, int repetition) {
    for (int member = 0; member < members.size(); member++) {
      shred(node.children().get(member), members.get(member), repetition);
    }
  }
}

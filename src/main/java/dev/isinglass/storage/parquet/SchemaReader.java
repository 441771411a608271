package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// Turns a footer's flattened schema into columns, by the format's rules for old and new lists.
final class SchemaReader {
  static final int DEEPEST = 64;

  private final Input input;
  private int nextElement;
  private int nextLeaf;

  /// All that a file's schema depends on.
  record Input(List<SchemaElement> elements, ReadOptions options, WriterNotes notes) {
    static Input of(FileMetaData footer, ReadOptions options) {
      return new Input(footer.schema, options, WriterNotes.of(footer));
    }
  }

  private record Node(SchemaElement element, String path, int leaf, List<Node> children) {
    boolean isRepeated() {
      return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean wrapsRepeated() {
      return children.size() == 1 && children.getFirst().isRepeated();
    }
  }

  private SchemaReader(Input input) {
    this.input = input;
  }

  static FileSchema read(Input input) {
    return new SchemaReader(input).columns();
  }

  private FileSchema columns() {
    Node root = parse("", 0);
    if (nextElement < input.elements().size()) {
      throw damaged();
    }
    List<Field> fields = new ArrayList<>();
    List<@Nullable ColumnShape> shapes = new ArrayList<>();
    Map<Integer, String> unreadable = new HashMap<>();
    List<@Nullable Leaf> flatLeaves =
        new ArrayList<>(Collections.<@Nullable Leaf>nCopies(nextLeaf, null));
    for (Node column : root.children()) {
      ColumnShape shape = null;
      try {
        shape = field(column, 0, 0);
      } catch (MalformedFileException unsupported) {
        unreadable.put(fields.size(), String.valueOf(unsupported.getMessage()));
      }
      setFlatLeaves(shape, flatLeaves);
      shapes.add(shape);
      fields.add(new Field(column.element().name, shape == null ? DataType.NULL : shape.type()));
    }
    Schema schema = new Schema(fields);
    return new FileSchema(
        schema,
        shapes,
        Map.copyOf(unreadable),
        flatLeaves,
        ColumnNotes.of(schema, input.notes().metadata()));
  }

  private static void setFlatLeaves(@Nullable ColumnShape shape, List<@Nullable Leaf> leaves) {
    if (shape instanceof ColumnShape.Value(Leaf leaf)) {
      leaves.set(leaf.index(), leaf);
    } else if (shape instanceof ColumnShape.Struct struct) {
      struct.members().forEach(member -> setFlatLeaves(member, leaves));
    }
  }

  private Node parse(String parent, int depth) {
    if (nextElement == input.elements().size() || depth > DEEPEST) {
      throw damaged();
    }
    SchemaElement element = input.elements().get(nextElement++);
    String path = (depth <= 1 ? "" : parent + ".") + element.name;
    if (depth > 0 && isLeaf(element)) {
      return new Node(element, path, nextLeaf++, List.of());
    }
    List<Node> children = new ArrayList<>();
    for (int child = 0; child < element.num_children; child++) {
      children.add(parse(path, depth + 1));
    }
    return new Node(element, path, -1, children);
  }

  /// A node with its own repetition applied to its parent's levels.
  private ColumnShape field(Node node, int definition, int repetition) {
    if (node.isRepeated()) {
      return list(content(node, definition + 1, repetition + 1), definition, repetition);
    }
    boolean required = node.element().repetition_type == FieldRepetitionType.REQUIRED;
    return content(node, required ? definition : definition + 1, repetition);
  }

  /// A node whose own repetition is already counted in the levels.
  private ColumnShape content(Node node, int definition, int repetition) {
    SchemaElement element = node.element();
    if (node.leaf() >= 0) {
      return new ColumnShape.Value(
          new Leaf(
              node.leaf(),
              node.path(),
              element.type,
              LeafTypes.width(element),
              LeafTypes.reading(element, node.leaf(), input.options(), input.notes()),
              definition,
              repetition));
    }
    if (node.children().isEmpty()) {
      throw new MalformedFileException("has a group without members");
    }
    Node repeated = node.children().getFirst();
    if (node.wrapsRepeated() && isMap(element) && repeated.children().size() == 2) {
      ColumnShape entry = struct(repeated, definition + 1, repetition + 1);
      DataType type = DataType.map(entry.type().child(0), entry.type().child(1));
      return new ColumnShape.Repeated(type, definition, repetition + 1, entry);
    }
    if (node.wrapsRepeated() && (isList(element) || isMap(element))) {
      boolean threeLevels =
          repeated.children().size() == 1
              && !repeated.wrapsRepeated()
              && !repeated.element().name.equals("array")
              && !repeated.element().name.equals(element.name + "_tuple");
      ColumnShape item =
          threeLevels
              ? field(repeated.children().getFirst(), definition + 1, repetition + 1)
              : content(repeated, definition + 1, repetition + 1);
      return list(item, definition, repetition);
    }
    return struct(node, definition, repetition);
  }

  private ColumnShape struct(Node node, int definition, int repetition) {
    List<ColumnShape> members = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (Node child : node.children()) {
      members.add(field(child, definition, repetition));
      fields.add(new Field(child.element().name, members.getLast().type()));
    }
    return new ColumnShape.Struct(DataType.struct(fields), definition, members);
  }

  private static ColumnShape list(ColumnShape element, int definition, int repetition) {
    return new ColumnShape.Repeated(
        DataType.list(element.type()), definition, repetition + 1, element);
  }

  static boolean isLeaf(SchemaElement element) {
    return element.num_children == 0 && element.isSetType();
  }

  private static boolean isList(SchemaElement element) {
    return element.converted_type == ConvertedType.LIST
        || (element.isSetLogicalType() && element.logicalType.isSetLIST());
  }

  private static boolean isMap(SchemaElement element) {
    return element.converted_type == ConvertedType.MAP
        || element.converted_type == ConvertedType.MAP_KEY_VALUE
        || (element.isSetLogicalType() && element.logicalType.isSetMAP());
  }

  private static MalformedFileException damaged() {
    return new MalformedFileException("its schema is damaged");
  }
}

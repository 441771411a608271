package dev.isinglass.storage.parquet;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.OpenFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Assembles lists, maps and structs from the levels of their leaves, as boxed values.
final class NestedColumnReader implements ColumnReader {
  private static final int HEAP_BYTES_PER_ENTRY = 32;

  /// Boxed values live on the heap, outside the budget, and a few bytes can encode billions.
  private static final int MOST_ELEMENTS = 1 << 24;

  private final List<LeafCursor> cursors = new ArrayList<>();
  private final Node root;
  private final Vector vector;
  private long position;
  private int affordableRows;
  private int elements;

  /// A part of the column, with the cursors of the leaves below it.
  private record Node(ColumnShape shape, List<LeafCursor> cursors, List<Node> children) {}

  NestedColumnReader(ColumnShape shape, Memory memory, Scratch scratch) {
    this.root = node(shape, memory, scratch);
    this.vector = new Vector(shape.type(), memory);
  }

  private Node node(ColumnShape shape, Memory memory, Scratch scratch) {
    int first = cursors.size();
    List<Node> children = new ArrayList<>();
    switch (shape) {
      case ColumnShape.Value value -> cursors.add(new LeafCursor(value.leaf(), memory, scratch));
      case ColumnShape.Repeated list -> children.add(node(list.element(), memory, scratch));
      case ColumnShape.Struct struct ->
          struct.members().forEach(m -> children.add(node(m, memory, scratch)));
    }
    return new Node(shape, List.copyOf(cursors.subList(first, cursors.size())), children);
  }

  @Override
  public void open(OpenFile file, ChunkTable chunks, int rowGroup) {
    double bytes = 0;
    for (LeafCursor cursor : cursors) {
      Chunk chunk = chunks.chunk(rowGroup, cursor.leaf());
      cursor.open(file, chunk);
      bytes += (double) chunk.values() * HEAP_BYTES_PER_ENTRY + chunk.uncompressedBytes();
    }
    affordableRows = ColumnReader.rowsFor((long) bytes, chunks.rows(rowGroup));
    position = 0;
  }

  @Override
  public int affordableRows(long firstRow) {
    return affordableRows;
  }

  @Override
  public Vector read(long firstRow, int count) {
    for (LeafCursor cursor : cursors) {
      for (long row = position; row < firstRow; row++) {
        do {
          cursor.skip();
        } while (cursor.repetition() > 0);
      }
    }
    position = firstRow + count;
    elements = 0;
    vector.clear();
    for (int row = 0; row < count; row++) {
      Values.append(vector, assemble(root));
      for (LeafCursor cursor : cursors) {
        if (cursor.repetition() > 0) {
          throw cursor.leaf().malformed("is out of step with the rest of its column");
        }
      }
    }
    return vector;
  }

  private @Nullable Object assemble(Node node) {
    LeafCursor first = node.cursors().getFirst();
    if (node.shape() instanceof ColumnShape.Value) {
      return first.next();
    }
    int definition = first.definition();
    if (definition < node.shape().definition()) {
      node.cursors().forEach(LeafCursor::skip);
      return null;
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (!(node.shape() instanceof ColumnShape.Repeated list)) {
      node.children().forEach(member -> parts.add(assemble(member)));
    } else if (definition == list.definition()) {
      node.cursors().forEach(LeafCursor::skip);
    } else {
      do {
        if (++elements > MOST_ELEMENTS) {
          throw first
              .leaf()
              .malformed("has more than " + MOST_ELEMENTS + " elements in a few rows");
        }
        parts.add(assemble(node.children().getFirst()));
      } while (first.repetition() == list.repetition());
    }
    return parts;
  }
}

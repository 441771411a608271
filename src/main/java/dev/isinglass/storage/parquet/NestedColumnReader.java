package dev.isinglass.storage.parquet;

import dev.isinglass.column.Memory;
import dev.isinglass.column.NestedWriter;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.OpenFile;
import java.util.ArrayList;
import java.util.List;

/// Assembles lists, maps and structs from the levels of their leaves.
final class NestedColumnReader implements ColumnReader {
  private static final int BYTES_PER_ENTRY = 16;

  /// A few bytes can encode billions.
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
      bytes += (double) chunk.values() * BYTES_PER_ENTRY + chunk.uncompressedBytes();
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
      assemble(root, vector.nested());
      for (LeafCursor cursor : cursors) {
        if (cursor.repetition() > 0) {
          throw cursor.leaf().malformed("is out of step with the rest of its column");
        }
      }
    }
    return vector;
  }

  private void assemble(Node node, NestedWriter writer) {
    LeafCursor first = node.cursors().getFirst();
    if (node.shape() instanceof ColumnShape.Value) {
      first.copyTo(writer);
      return;
    }
    int definition = first.definition();
    if (definition < node.shape().definition()) {
      node.cursors().forEach(LeafCursor::skip);
      writer.addNull();
      return;
    }
    writer.begin();
    if (!(node.shape() instanceof ColumnShape.Repeated list)) {
      node.children().forEach(member -> assemble(member, writer));
    } else if (definition == list.definition()) {
      node.cursors().forEach(LeafCursor::skip);
    } else {
      do {
        if (++elements > MOST_ELEMENTS) {
          throw first
              .leaf()
              .malformed("has more than " + MOST_ELEMENTS + " elements in a few rows");
        }
        assemble(node.children().getFirst(), writer);
      } while (first.repetition() == list.repetition());
    }
    writer.end();
  }
}

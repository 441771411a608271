package dev.isinglass.storage.arrow;

import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/// Deals a batch's flat lists of nodes and buffers out to its fields, and checks them.
final class BatchLayout {
  static final int UNCOMPRESSED = -1;

  private final RecordBatch batch;
  private final Messages.Framed framed;
  private final List<Node> columns = new ArrayList<>();
  private int nodes;
  private int buffers;
  private int views;

  /// A buffer's place in the file.
  ///
  /// @param codec a `CompressionType`, or [#UNCOMPRESSED]
  record Extent(long position, long length, int codec) {}

  /// One field's share of a batch.
  record Node(long length, long nulls, List<Extent> buffers, List<Node> children) {}

  BatchLayout(RecordBatch batch, Messages.Framed framed, List<ArrowField> fields) {
    this.batch = batch;
    this.framed = framed;
    fields.forEach(field -> columns.add(node(field)));
    check(
        batch.length() >= 0
            && batch.length() <= Integer.MAX_VALUE
            && nodes == batch.nodesLength()
            && buffers == batch.buffersLength()
            && columns.stream().allMatch(column -> column.length == batch.length()));
  }

  int rows() {
    return (int) batch.length();
  }

  Node column(int index) {
    return columns.get(index);
  }

  private Node node(ArrowField stated) {
    ArrowField field = stated.dictionary() == null ? stated : stated.dictionary().indices();
    check(nodes < batch.nodesLength());
    FieldNode node = batch.nodes(nodes++);
    check(node.nullCount() >= 0 && node.nullCount() <= node.length() && node.length() < 1L << 40);
    long count = field.storage().buffers;
    if (field.storage() == ArrowField.Storage.VIEW) {
      check(views < batch.variadicBufferCountsLength() && batch.variadicBufferCounts(views) >= 0);
      count += batch.variadicBufferCounts(views++);
    }
    boolean union =
        field.storage() == ArrowField.Storage.SPARSE_UNION
            || field.storage() == ArrowField.Storage.DENSE_UNION;
    if (union && framed.message().version() < MetadataVersion.V5) {
      count++; // Before Arrow 1.0, unions had a bitmap of NULLs.
    }
    List<Extent> extents = new ArrayList<>();
    while (extents.size() < count) {
      extents.add(extent());
    }
    return new Node(
        node.length(),
        node.nullCount(),
        extents,
        field.children().stream().map(this::node).toList());
  }

  private Extent extent() {
    check(buffers < batch.buffersLength());
    var buffer = batch.buffers(buffers++);
    check(
        buffer.offset() >= 0
            && buffer.length() >= 0
            && buffer.length() <= framed.message().bodyLength() - buffer.offset());
    boolean plain = batch.compression() == null || buffer.length() == 0;
    return new Extent(
        framed.body() + buffer.offset(),
        buffer.length(),
        plain ? UNCOMPRESSED : batch.compression().codec() & 0xFF);
  }

  private static void check(boolean sound) {
    if (!sound) {
      throw new MalformedFileException("a batch does not fit its schema or its body");
    }
  }
}

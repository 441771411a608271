package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.parquet.IntervalColumns;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/// Streams batches into a Parquet file, holding one row group on the heap at a time.
///
/// Only [#finish] writes the footer, so an abandoned file is never mistaken for a whole one.
/// Nothing needs closing, and the stream stays open.
public final class ParquetWriter {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final long ROW_GROUP_BYTES = 64 << 20;

  private final CountingOutput out;
  private final WriterOptions options;
  private final long rowGroupBytes;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<ColumnShredder> columns = new ArrayList<>();
  private final List<LeafWriter> leaves = new ArrayList<>();
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<ChunkPages.Written> chunks = new ArrayList<>();
  private final List<KeyValue> metadata = new ArrayList<>();
  private Consumer<List<Runnable>> together = steps -> steps.forEach(Runnable::run);
  private int bufferedRows;

  /// Writes nothing yet.
  ///
  /// @throws IsinglassException `UNSUPPORTED`, for a struct without members
  public ParquetWriter(Schema schema, OutputStream out, WriterOptions options) {
    this(schema, out, options, ROW_GROUP_BYTES);
  }

  /// The same, with row groups that end once they take `heapBytes`, if that is less than usual.
  public ParquetWriter(Schema schema, OutputStream out, WriterOptions options, long heapBytes) {
    this.rowGroupBytes = Math.min(heapBytes, ROW_GROUP_BYTES);
    this.out = new CountingOutput(out);
    this.options = options;
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    for (Field field : schema.fields()) {
      columns.add(new ColumnShredder(field, options, elements, leaves));
    }
  }

  /// Adds an entry to the footer.
  public void addMetadata(String key, String value) {
    metadata.add(new KeyValue(key).setValue(value));
  }

  /// Has a row group's columns encoded side by side.
  ///
  /// @param runner runs some steps, on any threads, and waits for them all
  public void encodeWith(Consumer<List<Runnable>> runner) {
    together = runner;
  }

  public void write(Batch batch) throws IOException {
    for (int done = 0; done < batch.size(); ) {
      int rows =
          Math.min(
              Math.min(batch.size() - done, Batch.CAPACITY), options.rowGroupRows() - bufferedRows);
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).write(batch.column(column), done, rows);
      }
      done += rows;
      bufferedRows += rows;
      if (bufferedRows == options.rowGroupRows()
          || leaves.stream().mapToLong(LeafWriter::bufferedBytes).sum() >= rowGroupBytes) {
        endRowGroup();
      }
    }
  }

  /// How many have been ended.
  public int rowGroups() {
    return rowGroups.size();
  }

  public void finish() throws IOException {
    endRowGroup();
    for (ChunkPages.Written chunk : chunks) {
      chunk.writeColumnIndex(out);
    }
    for (ChunkPages.Written chunk : chunks) {
      chunk.writeOffsetIndex(out);
    }
    long rows = rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
    FileMetaData footer = new FileMetaData(1, elements, rows, rowGroups);
    footer.setCreated_by("isinglass version 1");
    metadata.forEach(footer::addToKey_value_metadata);
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      String key = IntervalColumns.key(leaf);
      footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
      IntervalColumns.unit(leaves.get(leaf).type())
          .ifPresent(unit -> footer.addToKey_value_metadata(new KeyValue(key).setValue(unit)));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    bytes.writeTo(out);
    out.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(bytes.size()).array());
    out.write(MAGIC);
    out.flush();
  }

  private void endRowGroup() throws IOException {
    if (out.position() == 0) {
      out.write(MAGIC);
    }
    if (bufferedRows == 0) {
      return;
    }
    // The largest first, so that no thread is left with it at the end.
    together.accept(
        leaves.stream()
            .sorted(Comparator.comparingLong(LeafWriter::bufferedBytes).reversed())
            .<Runnable>map(leaf -> leaf::encode)
            .toList());
    long start = out.position();
    long uncompressed = 0;
    List<ColumnChunk> written = new ArrayList<>();
    for (LeafWriter leaf : leaves) {
      chunks.add(leaf.endChunk(out));
      written.add(chunks.getLast().chunk());
      uncompressed += written.getLast().meta_data.total_uncompressed_size;
    }
    rowGroups.add(
        new RowGroup(written, uncompressed, bufferedRows)
            .setFile_offset(start)
            .setTotal_compressed_size(out.position() - start));
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      leaves.get(leaf).writeBloomFilter(out, written.get(leaf).meta_data);
    }
    bufferedRows = 0;
  }
}

package dev.isinglass.http.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.format.GeoMetadata;
import dev.isinglass.storage.parquet.write.ParquetWriter;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A Parquet file, sent a row group at a time: Zstandard when asked for, and otherwise Snappy.
final class ParquetEncoder implements Encoder {
  /// A row group is built on the heap, by each of the queries that run at once.
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory() / 48;

  private final Outlet outlet;
  private final WriterOptions options;
  private @Nullable ParquetWriter writer;
  private List<Map<String, String>> metadata = List.of();

  ParquetEncoder(Outlet outlet, Compression compression) {
    this.outlet = outlet;
    this.options =
        compression == Compression.ZSTD
            ? WriterOptions.DEFAULT.withCompression(WriterOptions.Compression.ZSTD)
            : WriterOptions.DEFAULT;
  }

  @Override
  public String contentType() {
    return Format.PARQUET.mediaType();
  }

  @Override
  public void describe(List<Map<String, String>> described) {
    metadata = described;
  }

  @Override
  public void start(Schema schema) {
    // Readers find Parquet's columns by name, and SELECT * over a join repeats some.
    List<String> names = Schema.distinct(schema.names(), Set.of());
    List<Field> fields =
        IntStream.range(0, schema.size())
            .mapToObj(column -> new Field(names.get(column), schema.type(column)))
            .toList();
    writer = new ParquetWriter(new Schema(fields), outlet, options, HEAP_BYTES);
    if (metadata.stream().anyMatch(entries -> !entries.isEmpty())) {
      writer.addMetadata("ARROW:schema", arrowSchema(fields));
      Optional<String> geo = GeoMetadata.join(names, metadata);
      if (geo.isPresent()) {
        writer.addMetadata(GeoMetadata.KEY, geo.get());
      }
    }
  }

  /// Parquet has no metadata for a column, so readers look for Arrow's in the footer.
  private String arrowSchema(List<Field> fields) {
    ByteBuffer message =
        ArrowTypes.schemaMessage(
            fields.stream().map(field -> ArrowTypes.field(field.name(), field.type())).toList(),
            metadata);
    int length = Math.ceilDiv(message.remaining(), 8) * 8;
    byte[] prefix = ArrowMessage.prefix(length);
    return Base64.getEncoder()
        .encodeToString(
            ByteBuffer.allocate(prefix.length + length).put(prefix).put(message).array());
  }

  @Override
  public void write(Batch batch) throws IOException {
    Objects.requireNonNull(writer).write(batch);
  }

  @Override
  public void endRows() throws IOException {
    Objects.requireNonNull(writer).finish();
  }

  @Override
  public void finish(Supplier<byte[]> report) {}

  /// No reader opens a file without a footer; the error stands in its place for people.
  @Override
  public void fail(byte[] problem) {
    outlet.write(problem);
  }
}

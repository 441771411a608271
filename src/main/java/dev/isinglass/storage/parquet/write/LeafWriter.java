package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.parquet.write.ColumnShredder.Levels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/// Feeds one primitive column to parquet-java's encoders. Each leaf has a store of its own, so a
/// batch is written column by column.
final class LeafWriter {
  private static final double BLOOM_FALSE_POSITIVES = 0.01;

  private final DataType type;
  private final Type physical;
  private final Levels levels;
  private final WriterOptions options;
  private final MessageType schema;
  private final ParquetProperties properties;
  private final @Nullable BloomFilter hasher;
  private LongStream.Builder hashes = LongStream.builder();
  private Open chunk;

  private record Open(ChunkPages pages, ColumnWriteStore store, ColumnWriter values) {}

  LeafWriter(DataType type, Type physical, Levels levels, WriterOptions options) {
    this.type = type;
    this.physical = physical;
    this.levels = levels;
    this.options = options;
    this.schema = schemaWithLevels(primitive(type, physical), levels);
    this.properties =
        ParquetProperties.builder()
            .withPageRowCountLimit(options.pageRows())
            .withMinRowCountForPageSizeCheck(1)
            .withDictionaryEncoding(options.dictionary())
            .withSizeStatisticsEnabled(false)
            .build();
    boolean bloom =
        levels.path().size() == 1
            && physical != Type.BOOLEAN
            && options.bloomColumns().contains(levels.path().getFirst());
    this.hasher = bloom ? new BlockSplitBloomFilter(BlockSplitBloomFilter.LOWER_BOUND_BYTES) : null;
    this.chunk = openChunk();
  }

  DataType type() {
    return type;
  }

  long bufferedBytes() {
    return chunk.store().getBufferedSize() + chunk.store().getAllocatedSize() / 2;
  }

  /// Writes whole rows of a flat column.
  void writeRows(Vector vector, int from, int count) {
    Buffer values = vector.values();
    for (int row = from; row < from + count; row++) {
      if (vector.isNull(row) || type.kind() == Kind.NULL) {
        writeNull(0, 0);
      } else {
        switch (vector.layout()) {
          case BYTE -> chunk.values().write(values.getByte(row) != 0, 0, 1);
          case INT32 -> writeInteger(values.getInt(row), 0);
          case INT64 -> writeInteger(values.getLong(row), 0);
          case INT128 -> writeWide(values.getLong(2L * row + 1), values.getLong(2L * row), 0);
          case FLOAT32 -> writeFloat(values.getFloat(row), 0);
          case FLOAT64 -> writeFloat(values.getDouble(row), 0);
          case BYTES ->
              writeBytes(
                  vector.text().toArray(vector.start(row), vector.end(row) - vector.start(row)), 0);
        }
      }
      endRow();
    }
  }

  void writeBoxed(Object value, int repetition) {
    switch (value) {
      case Boolean truth -> chunk.values().write(truth, repetition, levels.definition());
      case Double number -> writeFloat(number, repetition);
      case String text -> writeBytes(text.getBytes(StandardCharsets.UTF_8), repetition);
      case byte[] bytes -> writeBytes(bytes, repetition);
      case BigDecimal decimal when type.layout() == Layout.INT128 -> {
        BigInteger unscaled = decimal.setScale(type.scale()).unscaledValue();
        writeWide(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue(), repetition);
      }
      default -> writeInteger(Values.unbox(type, value), repetition);
    }
  }

  void writeNull(int repetition, int definition) {
    chunk.values().writeNull(repetition, definition);
  }

  void endRow() {
    chunk.store().endRecord();
  }

  ChunkPages.Written endChunk(CountingOutput out) throws IOException {
    chunk.store().close();
    ChunkPages.Written written = chunk.pages().writeTo(out, physical, levels.path());
    chunk = openChunk();
    return written;
  }

  /// Writes the filter of the chunk that just ended, if this column has one.
  void writeBloomFilter(CountingOutput out, ColumnMetaData metadata) throws IOException {
    if (hasher == null) {
      return;
    }
    long[] distinct = hashes.build().distinct().toArray();
    hashes = LongStream.builder();
    int bits = BlockSplitBloomFilter.optimalNumOfBits(distinct.length + 1L, BLOOM_FALSE_POSITIVES);
    BloomFilter filter = new BlockSplitBloomFilter(bits / Byte.SIZE);
    Arrays.stream(distinct).forEach(filter::insertHash);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            filter.getBitsetSize(),
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        bytes);
    filter.writeTo(bytes);
    metadata.setBloom_filter_offset(out.position()).setBloom_filter_length(bytes.size());
    bytes.writeTo(out);
  }

  private void writeInteger(long value, int repetition) {
    if (physical == Type.INT32) {
      chunk.values().write((int) value, repetition, levels.definition());
    } else {
      chunk.values().write(value, repetition, levels.definition());
    }
    if (hasher != null) {
      hashes.add(physical == Type.INT32 ? hasher.hash((int) value) : hasher.hash(value));
    }
  }

  private void writeFloat(double value, int repetition) {
    if (physical == Type.FLOAT) {
      chunk.values().write((float) value, repetition, levels.definition());
    } else {
      chunk.values().write(value, repetition, levels.definition());
    }
    chunk.pages().floats().add(value);
    if (hasher != null) {
      hashes.add(physical == Type.FLOAT ? hasher.hash((float) value) : hasher.hash(value));
    }
  }

  private void writeWide(long high, long low, int repetition) {
    writeBytes(
        ByteBuffer.allocate(StoredTypes.WIDE_DECIMAL_BYTES).putLong(high).putLong(low).array(),
        repetition);
  }

  private void writeBytes(byte[] bytes, int repetition) {
    Binary value = Binary.fromConstantByteArray(bytes);
    chunk.values().write(value, repetition, levels.definition());
    if (hasher != null) {
      hashes.add(hasher.hash(value));
    }
  }

  private Open openChunk() {
    ColumnDescriptor column = schema.getColumns().getFirst();
    ChunkPages pages = new ChunkPages(column.getPrimitiveType(), options);
    ColumnWriteStore store = new ColumnWriteStoreV1(schema, _ -> pages, properties);
    return new Open(pages, store, store.getColumnWriter(column));
  }

  /// Annotated only where that changes how bounds are ordered or truncated.
  private static PrimitiveType primitive(DataType type, Type physical) {
    var builder =
        Types.required(
            physical == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(physical.name()));
    if (type.layout() == Layout.INT128) {
      builder
          .length(StoredTypes.WIDE_DECIMAL_BYTES)
          .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
    } else if (type.kind() == Kind.VARCHAR) {
      builder.as(LogicalTypeAnnotation.stringType());
    }
    return builder.named("value");
  }

  /// The encoders need only the highest levels, and take them from a schema.
  private static MessageType schemaWithLevels(PrimitiveType leaf, Levels levels) {
    org.apache.parquet.schema.Type node = leaf;
    for (int level = 0; level < levels.definition(); level++) {
      Repetition repetition =
          level < levels.repetition() ? Repetition.REPEATED : Repetition.OPTIONAL;
      node = Types.buildGroup(repetition).addField(node).named("level");
    }
    return new MessageType("leaf", node);
  }
}

package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.parquet.write.ColumnShredder.Levels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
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
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/// Gathers one primitive column of a row group, and then cuts it into pages and encodes them.
final class LeafWriter {
  private static final double BLOOM_FALSE_POSITIVES = 0.01;
  private static final int PAGE_BYTES = 1 << 20;

  private final DataType type;
  private final Type physical;
  private final PrimitiveType primitive;
  private final Levels levels;
  private final WriterOptions options;
  private final @Nullable BloomFilter hasher;
  private long[] hashes = new long[0];
  private PlainValues values;

  /// An entry is a value, a NULL or an empty list. It has both levels; repetitions only in a list.
  private int entries;

  private short[] definitions = new short[0];
  private short[] repetitions = new short[0];
  private @Nullable ChunkPages encoded;

  LeafWriter(DataType type, Type physical, Levels levels, WriterOptions options) {
    this.type = type;
    this.physical = physical;
    this.primitive = primitive(type, physical);
    this.levels = levels;
    this.options = options;
    boolean bloom =
        levels.path().size() == 1
            && physical != Type.BOOLEAN
            && options.bloomColumns().contains(levels.path().getFirst());
    this.hasher = bloom ? new BlockSplitBloomFilter(BlockSplitBloomFilter.LOWER_BOUND_BYTES) : null;
    this.values = new PlainValues(physical);
  }

  DataType type() {
    return type;
  }

  long bufferedBytes() {
    return values.heapBytes() + (long) Short.BYTES * (definitions.length + repetitions.length);
  }

  /// Writes whole rows of a flat column.
  void writeRows(Vector vector, int from, int count) {
    int end = from + count;
    if (type.kind() == Kind.NULL) {
      addEntries(count, 0, 0);
      return;
    }
    for (int start = from; start < end; ) {
      boolean nulls = vector.isNull(start);
      int row = vector.mayHaveNulls() ? start + 1 : end;
      while (row < end && vector.isNull(row) == nulls) {
        row++;
      }
      addEntries(row - start, 0, nulls ? 0 : 1);
      if (!nulls) {
        values.add(vector, start, row);
      }
      start = row;
    }
  }

  void writeBoxed(Object value, int repetition) {
    addEntries(1, repetition, levels.definition());
    switch (value) {
      case Boolean truth -> values.addBits(truth ? 1 : 0);
      case Double number when physical == Type.FLOAT ->
          values.addBits(Float.floatToRawIntBits(number.floatValue()));
      case Double number -> values.addBits(Double.doubleToRawLongBits(number));
      case String text -> values.addString(text.getBytes(StandardCharsets.UTF_8));
      case byte[] bytes -> values.addString(bytes);
      case BigDecimal decimal when type.layout() == Layout.INT128 -> {
        BigInteger unscaled = decimal.setScale(type.scale()).unscaledValue();
        values.addWide(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
      }
      default -> values.addBits(Values.unbox(type, value));
    }
  }

  void writeNull(int repetition, int definition) {
    addEntries(1, repetition, definition);
  }

  private void addEntries(int count, int repetition, int definition) {
    int end = entries + count;
    if (end > definitions.length) {
      definitions = Arrays.copyOf(definitions, Math.max(end, 2 * entries));
      repetitions =
          levels.repetition() == 0 ? repetitions : Arrays.copyOf(repetitions, definitions.length);
    }
    Arrays.fill(definitions, entries, end, (short) definition);
    if (repetition > 0) {
      Arrays.fill(repetitions, entries, end, (short) repetition);
    }
    entries = end;
  }

  /// Makes the chunk's pages, and lets go of its values. Leaves may do this side by side.
  void encode() {
    ChunkPages pages = new ChunkPages(primitive, options);
    try {
      encodeInto(pages);
    } catch (IOException impossible) {
      throw new UncheckedIOException("Encoding writes only to memory", impossible);
    }
    if (hasher != null) {
      hashes =
          IntStream.range(0, values.count())
              .mapToLong(value -> values.bloomHash(value, hasher))
              .toArray();
    }
    encoded = pages;
    values = new PlainValues(physical);
    definitions = new short[0];
    repetitions = new short[0];
    entries = 0;
  }

  /// Writes what [#encode] has made.
  ChunkPages.Written endChunk(CountingOutput out) throws IOException {
    ChunkPages pages = Objects.requireNonNull(encoded);
    encoded = null;
    return pages.writeTo(out, physical, levels.path());
  }

  /// Some whole rows: their entries and their values, each from the first to before the end.
  private record Span(int rows, int firstEntry, int endEntry, int firstValue, int endValue) {}

  private void encodeInto(ChunkPages pages) throws IOException {
    ChunkDictionary dictionary =
        options.dictionary() && physical != Type.BOOLEAN
            ? ChunkDictionary.of(values).orElse(null)
            : null;
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    if (dictionary != null) {
      for (int value : dictionary.entries()) {
        values.writeTo(page, value, value + 1);
      }
      pages.addDictionary(page.toByteArray(), dictionary.entries().length);
    }
    for (Span span = new Span(0, 0, 0, 0, 0); span.endEntry() < entries; ) {
      span = pageAfter(span, dictionary == null ? PAGE_BYTES : Integer.MAX_VALUE);
      page.reset();
      writeLevels(repetitions, levels.repetition(), span, page);
      writeLevels(definitions, levels.definition(), span, page);
      if (dictionary == null) {
        values.writeTo(page, span.firstValue(), span.endValue());
      } else {
        page.write(dictionary.bits());
        page.writeBytes(
            hybrid(
                dictionary.bits(),
                span.firstValue(),
                span.endValue(),
                value -> dictionary.codes()[value]));
      }
      int count = span.endEntry() - span.firstEntry();
      Statistics<?> bounds = Statistics.createStats(primitive);
      bounds.incrementNumNulls(count - (span.endValue() - span.firstValue()));
      int nans = values.bound(span.firstValue(), span.endValue(), bounds);
      pages.addPage(page.toByteArray(), dictionary != null, count, span.rows(), bounds, nans);
    }
  }

  private Span pageAfter(Span last, int mostBytes) {
    int start = values.offset(last.endValue());
    int present = levels.definition();
    int rows = 0;
    int entry = last.endEntry();
    int value = last.endValue();
    for (; entry < entries; entry++) {
      if (repetitions.length == 0 || repetitions[entry] == 0) {
        if (rows == options.pageRows() || values.offset(value) - start >= mostBytes) {
          break;
        }
        rows++;
      }
      value += definitions[entry] == present ? 1 : 0;
    }
    return new Span(rows, last.endEntry(), entry, last.endValue(), value);
  }

  private static void writeLevels(short[] all, int highest, Span span, ByteArrayOutputStream page)
      throws IOException {
    if (highest > 0) {
      byte[] runs =
          hybrid(
              Integer.SIZE - Integer.numberOfLeadingZeros(highest),
              span.firstEntry(),
              span.endEntry(),
              entry -> all[entry]);
      BytesUtils.writeIntLittleEndian(page, runs.length);
      page.writeBytes(runs);
    }
  }

  private static byte[] hybrid(int bits, int from, int to, IntUnaryOperator numbers)
      throws IOException {
    try (RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(
            bits, 64, PAGE_BYTES, HeapByteBufferAllocator.getInstance())) {
      for (int at = from; at < to; at++) {
        encoder.writeInt(numbers.applyAsInt(at));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      encoder.toBytes().writeAllTo(bytes);
      return bytes.toByteArray();
    }
  }

  /// Writes the filter of the chunk that just ended, if this column has one.
  void writeBloomFilter(CountingOutput out, ColumnMetaData metadata) throws IOException {
    if (hasher == null) {
      return;
    }
    long[] distinct = LongStream.of(hashes).distinct().toArray();
    hashes = new long[0];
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
}

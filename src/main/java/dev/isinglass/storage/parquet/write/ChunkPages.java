package dev.isinglass.storage.parquet.write;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/// Compresses the pages of one column chunk and holds them until the row group ends. It stands in
/// for parquet-java's page store, which needs Hadoop.
final class ChunkPages implements PageWriter {
  private final WriterOptions options;
  private final ChunkStatistics statistics;
  private final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();
  private final List<PageLocation> locations = new ArrayList<>();
  private final Set<org.apache.parquet.format.Encoding> encodings = new LinkedHashSet<>();
  private FloatBounds floats = new FloatBounds();
  private long values;
  private long rows;
  private long uncompressedBytes;

  /// A chunk that is in the file, but for its page index, which goes before the footer.
  record Written(ColumnChunk chunk, @Nullable ColumnIndex bounds, OffsetIndex offsets) {
    void writeColumnIndex(CountingOutput out) throws IOException {
      if (bounds != null) {
        long start = out.position();
        Util.writeColumnIndex(bounds, out);
        chunk.setColumn_index_offset(start).setColumn_index_length((int) (out.position() - start));
      }
    }

    void writeOffsetIndex(CountingOutput out) throws IOException {
      long start = out.position();
      Util.writeOffsetIndex(offsets, out);
      chunk.setOffset_index_offset(start).setOffset_index_length((int) (out.position() - start));
    }
  }

  ChunkPages(PrimitiveType type, WriterOptions options) {
    this.options = options;
    this.statistics = new ChunkStatistics(type);
  }

  /// Where the floats of the page that is being encoded are to be noted.
  FloatBounds floats() {
    return floats;
  }

  Written writeTo(CountingOutput out, Type physical, List<String> path) throws IOException {
    long start = out.position();
    dictionary.writeTo(out);
    long dataStart = out.position();
    data.writeTo(out);
    locations.forEach(location -> location.setOffset(location.offset + dataStart));
    ColumnMetaData metadata =
        new ColumnMetaData(
            physical,
            List.copyOf(encodings),
            path,
            CompressionCodec.valueOf(options.compression().name()),
            values,
            uncompressedBytes,
            out.position() - start,
            dataStart);
    if (dictionary.size() > 0) {
      metadata.setDictionary_page_offset(start);
    }
    if (options.statistics()) {
      metadata.setStatistics(statistics.summary());
    }
    return new Written(
        new ColumnChunk(0).setMeta_data(metadata),
        options.statistics() ? statistics.index() : null,
        new OffsetIndex(locations));
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int valueCount,
      int rowCount,
      Statistics<?> pageStatistics,
      SizeStatistics sizes,
      GeospatialStatistics geospatial,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(bytes, valueCount, rowCount, pageStatistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int valueCount,
      int rowCount,
      Statistics<?> pageStatistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    // Levels that are always 0 take no bytes, and parquet-java calls that BIT_PACKED.
    var levels = use(Encoding.RLE);
    int start = data.size();
    append(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(new DataPageHeader(valueCount, use(encoding), levels, levels)),
        bytes,
        data);
    locations.add(new PageLocation(start, data.size() - start, rows));
    statistics.addPage(pageStatistics, floats);
    floats = new FloatBounds();
    values += valueCount;
    rows += rowCount;
  }

  @Override
  public void writeDictionaryPage(DictionaryPage page) throws IOException {
    append(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(page.getDictionarySize(), use(page.getEncoding()))),
        page.getBytes(),
        dictionary);
  }

  private org.apache.parquet.format.Encoding use(Encoding encoding) {
    var stored = org.apache.parquet.format.Encoding.valueOf(encoding.name());
    encodings.add(stored);
    return stored;
  }

  private void append(PageHeader header, BytesInput body, ByteArrayOutputStream target)
      throws IOException {
    ByteArrayOutputStream collected = new ByteArrayOutputStream(Math.toIntExact(body.size()));
    body.writeAllTo(collected);
    byte[] plain = collected.toByteArray();
    byte[] stored =
        switch (options.compression()) {
          case UNCOMPRESSED -> plain;
          case SNAPPY -> Snappy.compress(plain);
          case ZSTD -> Zstd.compress(plain);
        };
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    int start = target.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(plain.length)
            .setCompressed_page_size(stored.length)
            .setCrc((int) checksum.getValue()),
        target);
    uncompressedBytes += (long) target.size() - start + plain.length;
    target.writeBytes(stored);
  }

  @Override
  public long getMemSize() {
    return data.size();
  }

  @Override
  public long allocatedSize() {
    return data.size();
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + " " + data.size() + " bytes";
  }

  @Override
  @Deprecated
  public void writePage(
      BytesInput bytes,
      int valueCount,
      Statistics<?> pageStatistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding) {
    throw new UnsupportedOperationException("A page index needs each page's row count");
  }

  @Override
  public void writePageV2(
      int rowCount,
      int nullCount,
      int valueCount,
      BytesInput repetitions,
      BytesInput definitions,
      Encoding encoding,
      BytesInput bytes,
      Statistics<?> pageStatistics) {
    throw new UnsupportedOperationException("Only version 1 pages are written");
  }
}

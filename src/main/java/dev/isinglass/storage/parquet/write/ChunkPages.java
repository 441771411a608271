package dev.isinglass.storage.parquet.write;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/// Compresses the pages of one column chunk, and holds them until they are written.
final class ChunkPages {
  private final WriterOptions options;
  private final ChunkStatistics statistics;
  private final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();
  private final List<PageLocation> locations = new ArrayList<>();
  private final Set<Encoding> encodings = new LinkedHashSet<>();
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

  /// @param coded whether the page has codes into the dictionary
  /// @param entries its values and NULLs
  void addPage(
      byte[] body, boolean coded, int entries, int rowCount, Statistics<?> bounds, int nans)
      throws IOException {
    Encoding levels = use(Encoding.RLE);
    Encoding encoding = use(coded ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
    int start = data.size();
    append(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(new DataPageHeader(entries, encoding, levels, levels)),
        body,
        data);
    locations.add(new PageLocation(start, data.size() - start, rows));
    statistics.addPage(bounds, nans);
    values += entries;
    rows += rowCount;
  }

  void addDictionary(byte[] body, int size) throws IOException {
    append(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(size, use(Encoding.PLAIN_DICTIONARY))),
        body,
        dictionary);
  }

  private Encoding use(Encoding encoding) {
    encodings.add(encoding);
    return encoding;
  }

  private void append(PageHeader header, byte[] plain, ByteArrayOutputStream target)
      throws IOException {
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
}

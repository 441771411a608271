package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/// Walks a column chunk from header to header, and reads and decompresses the pages that are asked
/// for. It holds one page at a time, however large the chunk is.
final class PageReader {
  /// Small pages are read ahead in this size; larger ones are read one by one.
  private static final int WINDOW = 64 << 10;

  /// The number of the encoding for floats that the library does not list.
  private static final int ALP = 10;

  /// A smaller page is decompressed about as quickly as it is found again.
  private static final int KEPT_FROM = 8 << 10;

  private static final int SHORT_HEADER = 256;
  private static final int LONGEST_HEADER = 16 << 20;

  /// Old parquet-mr left the dictionary's header out of a chunk's length (PARQUET-816).
  static final int LENGTH_SLACK = 100;

  private final Leaf leaf;
  private final Buffer window;
  private final Buffer page;
  private final Scratch scratch;
  private final Input stored;
  private final CRC32 checksum = new CRC32();
  private @Nullable OpenFile file;
  private @Nullable Chunk chunk;
  private long limit;
  private long windowStart;
  private long windowEnd;
  private long next;
  private long valuesLeft;
  private Located data = new Located(new PageHeader(), 0);
  private @Nullable Located dictionary;

  private record Located(PageHeader header, long body) {}

  private record PageKey(StoredFile file, long body, int length) {}

  PageReader(Leaf leaf, Memory memory, Scratch scratch) {
    this.leaf = leaf;
    this.window = memory.buffer();
    this.page = memory.buffer();
    this.scratch = scratch;
    this.stored = new Input(leaf, window);
  }

  void open(OpenFile file, Chunk chunk) {
    this.file = file;
    this.chunk = chunk;
    next = chunk.pages().offset();
    limit = Math.min(file.size(), chunk.pages().end() + LENGTH_SLACK);
    valuesLeft = chunk.values();
    windowStart = 0;
    windowEnd = 0;
    dictionary = null;
  }

  /// Frees what has been read. The current page can be loaded again.
  void release() {
    window.free();
    page.free();
    windowEnd = windowStart;
  }

  boolean hasMorePages() {
    return valuesLeft > 0;
  }

  /// Moves to the next data page, and returns its number of entries, NULLs included.
  int nextDataPage() {
    if (chunk().codec() == null) {
      throw leaf.malformed("is encrypted, or lies in another file");
    }
    while (true) {
      Located found = readHeader();
      PageHeader header = found.header();
      if (header.type == PageType.DICTIONARY_PAGE) {
        if (dictionary != null || header.dictionary_page_header == null) {
          throw stored.damaged();
        }
        dictionary = found;
      } else if (header.type != PageType.INDEX_PAGE) {
        int values = valueCount(header);
        if (values < 0 || values > valuesLeft) {
          throw stored.damaged();
        }
        valuesLeft -= values;
        data = found;
        return values;
      }
    }
  }

  PageHeader header() {
    return data.header();
  }

  int pageBytes() {
    return data.header().uncompressed_page_size;
  }

  /// How many of the dictionary's entries, on average, a batch can afford.
  int affordableEntries() {
    return dictionary == null
        ? Batch.CAPACITY
        : ColumnReader.rowsFor(
            dictionary.header().uncompressed_page_size,
            Math.max(1, dictionary.header().dictionary_page_header.num_values));
  }

  /// Points `target` at the data page's decompressed bytes, which stay until the next call of any
  /// method that reads.
  void loadData(Input target) {
    load(data, target);
  }

  /// As [#loadData], for the dictionary. Returns its number of entries.
  int loadDictionary(Input target) {
    if (dictionary == null) {
      throw leaf.malformed("lacks its dictionary");
    }
    load(dictionary, target);
    return dictionary.header().dictionary_page_header.num_values;
  }

  static int valueCount(PageHeader header) {
    if (header.type == PageType.DATA_PAGE_V2) {
      return header.data_page_header_v2 == null ? -1 : header.data_page_header_v2.num_values;
    }
    return header.data_page_header == null ? -1 : header.data_page_header.num_values;
  }

  private Located readHeader() {
    long available = limit - next;
    if (next <= 0 || available <= 0) {
      throw leaf.malformed("ends before its last row");
    }
    for (int guess = SHORT_HEADER; ; guess *= 16) {
      int length = (int) Math.min(guess, available);
      // A small chunk is read at once; otherwise the page may yet be skipped.
      fillWindow(next, length, available <= WINDOW ? WINDOW : length);
      PageHeader header = new PageHeader();
      int headerLength = parse(header, length);
      if (headerLength >= 0) {
        int bodyLength = header.compressed_page_size;
        if (bodyLength < 0
            || bodyLength > available - headerLength
            || header.uncompressed_page_size < 0) {
          throw stored.damaged();
        }
        next += (long) headerLength + bodyLength;
        return new Located(header, next - bodyLength);
      }
      if (length == available || guess >= LONGEST_HEADER) {
        throw leaf.malformed("has a damaged page header");
      }
    }
  }

  private int parse(PageHeader header, int length) {
    try {
      return Thrift.tryRead(header, window.toArray(next - windowStart, length));
    } catch (Thrift.UnknownEncoding unknown) {
      if (unknown.number == ALP && leaf.type().kind().isFloat()) {
        throw MalformedFileException.unsupported(
            "column " + leaf.name() + " is in the ALP encoding, which is not supported");
      }
      throw leaf.malformed("has a page in the unknown encoding " + unknown.number);
    }
  }

  private void load(Located located, Input target) {
    PageHeader header = located.header();
    var version2 = header.type == PageType.DATA_PAGE_V2 ? header.data_page_header_v2 : null;
    CompressionCodec codec = Objects.requireNonNull(chunk().codec());
    int length = header.compressed_page_size;
    if (codec == CompressionCodec.UNCOMPRESSED || (version2 != null && !version2.is_compressed)) {
      readStored(located, page);
      stored.split(length, target);
      return;
    }
    // A version 2 page keeps its levels uncompressed.
    long levels =
        version2 == null
            ? 0
            : (long) version2.repetition_levels_byte_length
                + version2.definition_levels_byte_length;
    int size = header.uncompressed_page_size;
    if (levels < 0
        || levels > Math.min(size, length)
        || size - levels > Codecs.largestOutput(codec, length - levels)
        || size > Math.max(chunk().uncompressedBytes(), LONGEST_HEADER)) {
      throw stored.damaged();
    }
    Runnable decompress =
        () -> {
          readStored(located, scratch.compressed);
          page.copyFrom(stored.bytes, stored.take(levels), 0, levels);
          if (size > levels && !Codecs.decompress(codec, stored, page, levels, size - levels)) {
            throw leaf.malformed("has a page that does not decompress as " + codec);
          }
        };
    StoredFile settled = scratch.settled;
    if (settled == null || size < KEPT_FROM) {
      page.reset(size);
      decompress.run();
    } else if (page.recall(new PageKey(settled, located.body(), length), size, decompress)
        && !isInWindow(located.body(), length)) {
      scratch.recalledBytes += length;
    }
    target.point(page, 0, size);
  }

  /// Points `stored` at a page's body, in the window or else in `whole`.
  private void readStored(Located located, Buffer whole) {
    int length = located.header().compressed_page_size;
    if (length <= WINDOW / 2 || isInWindow(located.body(), length)) {
      fillWindow(located.body(), length, WINDOW);
      stored.point(window, located.body() - windowStart, length);
    } else {
      file().read(located.body(), whole.reset(length).segment().asSlice(0, length));
      stored.point(whole, 0, length);
    }
    if (located.header().isSetCrc()) {
      verify(located.header().crc);
    }
  }

  private void verify(int expected) {
    checksum.reset();
    checksum.update(
        stored.bytes.segment().asSlice(stored.position, stored.remaining()).asByteBuffer());
    if ((int) checksum.getValue() != expected) {
      throw leaf.malformed("has a page that does not match its checksum");
    }
  }

  private boolean isInWindow(long position, int length) {
    return position >= windowStart && position + length <= windowEnd;
  }

  private void fillWindow(long position, int needed, int wanted) {
    if (!isInWindow(position, needed)) {
      long length = Math.min(Math.max(needed, wanted), limit - position);
      windowEnd = windowStart;
      file().read(position, window.reset(length).segment().asSlice(0, length));
      windowStart = position;
      windowEnd = position + length;
    }
  }

  private OpenFile file() {
    return Objects.requireNonNull(file);
  }

  private Chunk chunk() {
    return Objects.requireNonNull(chunk);
  }
}

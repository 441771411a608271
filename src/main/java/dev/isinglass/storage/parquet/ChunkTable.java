package dev.isinglass.storage.parquet;

import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.parquet.Chunk.Span;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/// A footer's row groups, packed into one array at some 40 bytes a column chunk, where the parsed
/// Thrift objects take a kilobyte. Row groups without rows are left out.
final class ChunkTable {
  // A chunk is: a byte of flags, its Summary, then its Chunk; numbers are varints, plus one.
  private static final int FREE_OF_NAN = 1;
  private static final int ORDERED = 2;

  private static final AtomicLong IDENTITIES = new AtomicLong();

  private final long identity = IDENTITIES.incrementAndGet();
  private final AtomicInteger revision = new AtomicInteger();
  private final int leaves;
  private final long[] rows;
  private final int[] starts;
  private final byte[] packed;

  ChunkTable(FileMetaData footer, FileSchema schema) {
    var groups = footer.row_groups.stream().filter(group -> group.num_rows != 0).toList();
    leaves = schema.flatLeaves().size();
    if (groups.stream().anyMatch(group -> group.columns.size() != leaves || leaves == 0)) {
      throw new MalformedFileException("its row groups do not have the columns of its schema");
    }
    rows = groups.stream().mapToLong(group -> group.num_rows).toArray();
    starts = new int[rows.length * leaves];
    StatisticsTrust trust = new StatisticsTrust(footer, leaves);
    Packer out = new Packer();
    for (int group = 0; group < rows.length; group++) {
      for (int index = 0; index < leaves; index++) {
        ColumnChunk chunk = groups.get(group).columns.get(index);
        Leaf leaf = schema.flatLeaves().get(index);
        check(chunk.meta_data, leaf, rows[group]);
        starts[group * leaves + index] = out.size();
        out.write(leaf != null && trust.isOrdered(leaf) ? ORDERED : 0);
        out.summary(leaf == null ? StatedSummary.NOTHING : trust.summary(leaf, chunk.meta_data));
        out.chunk(chunk);
      }
    }
    packed = out.toByteArray();
  }

  /// `count(*)` reads no page, so the row count must be confirmed here.
  private static void check(@Nullable ColumnMetaData chunk, @Nullable Leaf flat, long rows) {
    if (rows < 0
        || (chunk != null && (flat == null ? chunk.num_values < rows : chunk.num_values != rows))) {
      throw new MalformedFileException("its footer contradicts itself about the number of rows");
    }
    if (chunk != null && flat != null && chunk.type != flat.physical()) {
      throw flat.malformed("has two types in the footer");
    }
  }

  /// A number that no other table has.
  long identity() {
    return identity;
  }

  int rowGroups() {
    return rows.length;
  }

  long rows(int group) {
    return rows[group];
  }

  long heapBytes() {
    return packed.length + 4L * starts.length + 8L * rows.length;
  }

  StatedSummary summary(int group, Leaf leaf) {
    return new Unpacker(start(group, leaf)).summary();
  }

  Chunk chunk(int group, Leaf leaf) {
    Unpacker in = new Unpacker(start(group, leaf));
    in.summary();
    return in.chunk();
  }

  /// Whether the column's bounds, its page index's included, follow the order of its SQL type.
  boolean isOrdered(int group, Leaf leaf) {
    return (packed[start(group, leaf)] & ORDERED) != 0;
  }

  /// Records what a scan of the whole chunk found. Until another thread sees it, that one only
  /// prunes less.
  void markFreeOfNaN(int group, Leaf leaf) {
    int start = start(group, leaf);
    packed[start] = (byte) (packed[start] | FREE_OF_NAN);
    revision.incrementAndGet();
  }

  /// Counts what scans have learned.
  int revision() {
    return revision.get();
  }

  private int start(int group, Leaf leaf) {
    return starts[group * leaves + leaf.index()];
  }

  private static final class Packer extends ByteArrayOutputStream {
    void summary(StatedSummary summary) {
      number(summary.nulls());
      number(summary.nans());
      bound(summary.min());
      bound(summary.max());
    }

    void chunk(ColumnChunk chunk) {
      ColumnMetaData data = chunk.meta_data == null ? new ColumnMetaData() : chunk.meta_data;
      boolean readable =
          data.codec != null
              && !chunk.isSetCrypto_metadata()
              && (chunk.file_path == null || chunk.file_path.isEmpty());
      number(readable ? data.codec.getValue() : -1);
      // Writers put 0 for either offset when there is no such page.
      long dictionary = data.dictionary_page_offset;
      long first = data.data_page_offset;
      number(dictionary > 0 && (dictionary < first || first == 0) ? dictionary : first);
      number(data.total_compressed_size);
      number(data.num_values);
      number(data.total_uncompressed_size);
      boolean counted = data.statistics != null && data.statistics.distinct_count > 0;
      number(counted ? data.statistics.distinct_count : -1);
      number(readable ? data.bloom_filter_offset : 0);
      number(chunk.column_index_offset);
      number(readable ? chunk.column_index_length : 0);
      number(chunk.offset_index_offset);
      number(chunk.offset_index_length);
    }

    private void bound(byte @Nullable [] bytes) {
      number(bytes == null ? -1 : bytes.length);
      if (bytes != null) {
        writeBytes(bytes);
      }
    }

    /// Every negative number becomes -1.
    private void number(long value) {
      long rest = Math.max(value, -1) + 1;
      for (; rest >>> 7 != 0; rest >>>= 7) {
        write((int) rest | 0x80);
      }
      write((int) rest);
    }
  }

  private final class Unpacker {
    private int position;

    Unpacker(int position) {
      this.position = position;
    }

    StatedSummary summary() {
      boolean freeOfNaN = (packed[position++] & FREE_OF_NAN) != 0;
      long nulls = number();
      long nans = number();
      return new StatedSummary(nulls, freeOfNaN ? 0 : nans, bound(), bound());
    }

    Chunk chunk() {
      CompressionCodec codec = CompressionCodec.findByValue((int) number());
      return new Chunk(codec, span(), number(), number(), number(), number(), span(), span());
    }

    private Span span() {
      return new Span(number(), number());
    }

    private byte @Nullable [] bound() {
      int length = (int) number();
      if (length < 0) {
        return null;
      }
      position += length;
      return Arrays.copyOfRange(packed, position - length, position);
    }

    private long number() {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = packed[position++];
        value |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return value - 1;
        }
      }
    }
  }
}

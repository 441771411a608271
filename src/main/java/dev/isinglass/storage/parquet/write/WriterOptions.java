package dev.isinglass.storage.parquet.write;

import java.util.Set;

/// How a [ParquetWriter] lays out its file.
///
/// @param rowGroupRows a row group ends after this many rows, or earlier at 64 MiB
/// @param pageRows a page ends after this many rows, or earlier at 1 MiB
/// @param statistics whether to write bounds, counts and the page index
/// @param bloomColumns the flat columns that get a bloom filter
public record WriterOptions(
    Compression compression,
    int rowGroupRows,
    int pageRows,
    boolean dictionary,
    boolean statistics,
    Set<String> bloomColumns) {
  public static final WriterOptions DEFAULT =
      new WriterOptions(Compression.SNAPPY, 131_072, 16_384, true, true, Set.of());

  /// The codecs that can be written.
  public enum Compression {
    UNCOMPRESSED,
    SNAPPY,
    ZSTD
  }

  public WriterOptions {
    bloomColumns = Set.copyOf(bloomColumns);
    if (rowGroupRows < 1 || pageRows < 1) {
      throw new IllegalArgumentException("Row groups and pages hold at least one row");
    }
  }

  public WriterOptions withCompression(Compression codec) {
    return new WriterOptions(codec, rowGroupRows, pageRows, dictionary, statistics, bloomColumns);
  }

  public WriterOptions withRowGroupRows(int rows) {
    return new WriterOptions(compression, rows, pageRows, dictionary, statistics, bloomColumns);
  }

  public WriterOptions withPageRows(int rows) {
    return new WriterOptions(compression, rowGroupRows, rows, dictionary, statistics, bloomColumns);
  }

  public WriterOptions withDictionary(boolean on) {
    return new WriterOptions(compression, rowGroupRows, pageRows, on, statistics, bloomColumns);
  }

  public WriterOptions withStatistics(boolean on) {
    return new WriterOptions(compression, rowGroupRows, pageRows, dictionary, on, bloomColumns);
  }

  public WriterOptions withBloomColumns(String... columns) {
    return new WriterOptions(
        compression, rowGroupRows, pageRows, dictionary, statistics, Set.of(columns));
  }
}

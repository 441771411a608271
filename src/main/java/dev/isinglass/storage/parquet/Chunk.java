package dev.isinglass.storage.parquet;

import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/// Where one column of one row group lies.
///
/// @param codec null if the chunk is encrypted, or lies in another file
/// @param values entries, NULLs included
/// @param distinct negative if not stated
/// @param bloomOffset 0 if there is no bloom filter
record Chunk(
    @Nullable CompressionCodec codec,
    Span pages,
    long values,
    long uncompressedBytes,
    long distinct,
    long bloomOffset,
    Span columnIndex,
    Span offsetIndex) {

  /// A run of the file's bytes; empty if the thing is not there.
  record Span(long offset, long length) {
    long end() {
      return offset + length;
    }
  }
}

package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.StoredFile;
import org.jspecify.annotations.Nullable;

/// Space that the columns of one reader take turns with, so that it stays in the CPU's cache.
final class Scratch {
  final int[] codes = new int[Batch.CAPACITY];
  final long[] present = new long[Batch.CAPACITY / Long.SIZE + 1];
  final Buffer compressed;

  /// The file that is being read, unless it is too new for its pages to be kept.
  @Nullable StoredFile settled;

  /// The stored bytes of the pages that came from memory.
  long recalledBytes;

  Scratch(Memory memory) {
    this.compressed = memory.buffer();
  }
}

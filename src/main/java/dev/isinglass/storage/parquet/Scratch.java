package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;

/// Space that the columns of one reader take turns with, so that it stays in the CPU's cache.
final class Scratch {
  final int[] codes = new int[Batch.CAPACITY];
  final long[] present = new long[Batch.CAPACITY / Long.SIZE + 1];
  final Buffer compressed;

  Scratch(Memory memory) {
    this.compressed = memory.buffer();
  }
}

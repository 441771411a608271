package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import java.io.IOException;
import java.io.OutputStream;

/// Streams batches into a Parquet file, holding one row group on the heap at a time.
///
/// Only [#finish] writes the footer, so an abandoned file is never mistaken for a whole one.
/// Nothing needs closing, and the stream stays open.
public final class ParquetWriter {
  public ParquetWriter(Schema schema, OutputStream out, WriterOptions options) {}

  public void write(Batch batch) throws IOException {
    throw new UnsupportedOperationException();
  }

  public void finish() throws IOException {
    throw new UnsupportedOperationException();
  }
}

package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/// Writes Parquet files for tests from rows of values boxed as [Kind] lists them.
public final class ParquetFixtures {
  private ParquetFixtures() {}

  public static Path write(
      Path file, Schema schema, int rowGroupRows, List<? extends List<?>> rows) {
    return write(file, schema, WriterOptions.DEFAULT.withRowGroupRows(rowGroupRows), rows);
  }

  /// Creates the file's folders too.
  public static Path write(
      Path file, Schema schema, WriterOptions options, List<? extends List<?>> rows) {
    try (MemoryPool pool = new MemoryPool(1L << 30);
        Memory memory = pool.open()) {
      Vector[] columns = Vector.allocate(schema.types(), memory);
      for (List<?> row : rows) {
        for (int column = 0; column < columns.length; column++) {
          Values.append(columns[column], row.get(column));
        }
      }
      Files.createDirectories(file.toAbsolutePath().getParent());
      try (OutputStream out = Files.newOutputStream(file)) {
        ParquetWriter writer = new ParquetWriter(schema, out, options);
        writer.write(Batch.of(rows.size(), columns));
        writer.finish();
      }
      return file;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// A row that may hold NULLs.
  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }
}

package dev.isinglass.engine;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.storage.parquet.write.ParquetWriter;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The made-up tables that calibration runs on.
///
/// The facts have a value `v`, a long and mostly unique `url` and, for each kind of key and each
/// number of distinct keys, a column such as `string_100`. Each number also has a table of just
/// those keys, such as `keys_100`.
final class CalibrationData {
  static final int FILE_ROWS = 125_000;
  static final List<Integer> DISTINCT_KEYS = List.of(100, 100_000, 2_000_000);

  private final Path folder;

  CalibrationData(Path folder) {
    this.folder = folder;
  }

  static String column(Shape.Keys kind, int distinct) {
    return kind.name().toLowerCase(Locale.ROOT) + "_" + distinct;
  }

  /// The first `rows` facts, as a table in FROM.
  static String facts(int rows) {
    return IntStream.range(0, rows / FILE_ROWS)
        .mapToObj(file -> "'facts/" + file + ".parquet'")
        .collect(Collectors.joining(", ", "read_parquet([", "])"));
  }

  void write(int factRows) throws IOException {
    Files.createDirectories(folder.resolve("facts"));
    try (MemoryPool pool = new MemoryPool(1L << 30)) {
      IntStream.range(0, factRows / FILE_ROWS)
          .parallel()
          .forEach(
              file -> {
                SplittableRandom random = new SplittableRandom(file);
                writeFile(
                    "facts/" + file,
                    FILE_ROWS,
                    DISTINCT_KEYS,
                    (_, distinct) -> random.nextInt(distinct),
                    pool);
              });
      DISTINCT_KEYS.parallelStream()
          .filter(distinct -> distinct < factRows)
          .forEach(
              distinct ->
                  writeFile(
                      "keys_" + distinct, distinct, List.of(distinct), (row, _) -> row, pool));
    }
  }

  private static String url(int row, IntBinaryOperator keyOfRow) {
    return "https://www.site-"
        + keyOfRow.applyAsInt(row, 1000)
        + ".example/section-"
        + keyOfRow.applyAsInt(row, 20)
        + "/article?id="
        + keyOfRow.applyAsInt(row, Integer.MAX_VALUE);
  }

  private void writeFile(
      String name, int rows, List<Integer> distincts, IntBinaryOperator keyOfRow, MemoryPool pool) {
    List<Field> fields = new ArrayList<>(List.of(new Field("v", DataType.DOUBLE)));
    for (int distinct : distincts) {
      fields.add(new Field(column(Shape.Keys.INTEGER, distinct), DataType.BIGINT));
      fields.add(new Field(column(Shape.Keys.FLOAT, distinct), DataType.DOUBLE));
      fields.add(new Field(column(Shape.Keys.STRING, distinct), DataType.VARCHAR));
    }
    boolean withUrls = distincts.size() > 1;
    if (withUrls) {
      fields.add(new Field("url", DataType.VARCHAR));
    }
    Schema schema = new Schema(fields);
    try (Memory memory = pool.open();
        OutputStream out =
            new BufferedOutputStream(Files.newOutputStream(folder.resolve(name + ".parquet")))) {
      ParquetWriter writer =
          new ParquetWriter(schema, out, WriterOptions.DEFAULT.withRowGroupRows(FILE_ROWS));
      Vector[] columns = Vector.allocate(schema.types(), memory);
      for (int from = 0; from < rows; from += Batch.CAPACITY) {
        Arrays.stream(columns).forEach(Vector::clear);
        for (int row = from; row < Math.min(rows, from + Batch.CAPACITY); row++) {
          Values.append(columns[0], row * 0.37);
          for (int index = 0; index < distincts.size(); index++) {
            long key = keyOfRow.applyAsInt(row, distincts.get(index));
            Values.append(columns[1 + 3 * index], key);
            Values.append(columns[2 + 3 * index], Math.sin((double) key));
            Values.append(columns[3 + 3 * index], "key-" + key);
          }
          if (withUrls) {
            Values.append(columns[columns.length - 1], url(row, keyOfRow));
          }
        }
        writer.write(Batch.of(columns[0].size(), columns));
      }
      writer.finish();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package dev.isinglass.offload;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/// The tables of the differential grid: a key of every type, full of awkward values.
final class GridTables {
  /// A key column, its awkward values, and a maker of ordinary ones.
  record Key(String name, DataType type, List<Object> edges, LongFunction<Object> ordinary) {}

  private static final double NAN_WITH_PAYLOAD = Double.longBitsToDouble(0xFFF8_0000_0000_1234L);
  private static final String PREFIX = "a shared prefix that is longer than four words ";

  static final List<Key> KEYS =
      List.of(
          new Key(
              "i32",
              DataType.INTEGER,
              List.of((long) Integer.MIN_VALUE, (long) Integer.MAX_VALUE, 0L, -1L),
              n -> (long) (int) n),
          new Key(
              "i64",
              DataType.BIGINT,
              List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L, 1L << 32),
              n -> n),
          new Key(
              "f32",
              DataType.REAL,
              List.of(
                  Double.NaN,
                  0.0,
                  -0.0,
                  Double.POSITIVE_INFINITY,
                  Double.NEGATIVE_INFINITY,
                  (double) Float.MIN_VALUE,
                  (double) -Float.MAX_VALUE),
              n -> (double) (float) (n / 1e17)),
          new Key(
              "f64",
              DataType.DOUBLE,
              List.of(
                  Double.NaN,
                  NAN_WITH_PAYLOAD,
                  0.0,
                  -0.0,
                  Double.POSITIVE_INFINITY,
                  Double.NEGATIVE_INFINITY,
                  Double.MIN_VALUE,
                  -Double.MIN_VALUE,
                  Double.MAX_VALUE),
              n -> n / 1e17),
          new Key(
              "money",
              DataType.decimal(18, 2),
              List.of(
                  new BigDecimal("9999999999999999.99"),
                  new BigDecimal("-9999999999999999.99"),
                  new BigDecimal("0.00")),
              n -> BigDecimal.valueOf(n % 1_000_000, 2)),
          new Key(
              "dated",
              DataType.DATE,
              List.of(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31), LocalDate.EPOCH),
              n -> LocalDate.ofEpochDay(n % 30_000)),
          new Key(
              "seen",
              DataType.TIMESTAMP_NANOS,
              List.of(
                  Values.box(DataType.TIMESTAMP_NANOS, -1),
                  Values.box(DataType.TIMESTAMP_NANOS, Long.MAX_VALUE)),
              n -> Values.box(DataType.TIMESTAMP_NANOS, n / 2)),
          new Key("flag", DataType.BOOLEAN, List.of(true, false), n -> n % 2 == 0),
          new Key(
              "word",
              DataType.VARCHAR,
              List.of("", "\0", "a", "a\0", "1234567", "12345678", "ü", "😀", "\uFFFD"),
              n -> Long.toString(n, 36)),
          new Key(
              "phrase",
              DataType.VARCHAR,
              List.of("", PREFIX, PREFIX + "\0"),
              n -> PREFIX + n % 5000));

  private GridTables() {}

  /// Stores a table with `id`, the keys, and the values `n` and `x`.
  ///
  /// @param skewed whether most rows share one key
  static void store(TestEngine engine, String name, int rows, double nulls, boolean skewed)
      throws IOException {
    List<Field> fields =
        new ArrayList<>(
            List.of(
                new Field("id", DataType.BIGINT),
                new Field("n", DataType.BIGINT),
                new Field("x", DataType.DOUBLE)));
    KEYS.forEach(key -> fields.add(new Field(key.name(), key.type())));
    SplittableRandom random = new SplittableRandom(name.hashCode());
    List<List<Object>> data = new ArrayList<>();
    for (long id = 0; id < rows; id++) {
      List<Object> row = new ArrayList<>(List.of(id));
      row.add(id % 9 == 4 ? null : random.nextLong() >> 24);
      row.add(id % 7 == 3 ? null : Math.pow(10, random.nextDouble(-5, 5)));
      for (Key key : KEYS) {
        Object value =
            skewed && random.nextInt(10) > 0
                ? key.edges().getFirst()
                : random.nextInt(4) == 0
                    ? key.edges().get(random.nextInt(key.edges().size()))
                    : key.ordinary().apply(random.nextLong());
        row.add(random.nextDouble() < nulls ? null : value);
      }
      data.add(row);
    }
    // Without a dictionary, strings arrive plain and NaNs keep their payloads.
    WriterOptions options = WriterOptions.DEFAULT.withRowGroupRows(3000).withDictionary(skewed);
    ParquetFixtures.write(
        engine.data().resolve(name + ".parquet"), new Schema(fields), options, data);
  }
}

package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/// Rows at the edges of their types, in tiny row groups of near neighbours, so that most filters
/// prune something and an end that is off by one step loses a row.
final class AwkwardTable {
  static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.INTEGER),
          new Field("x", DataType.DOUBLE),
          new Field("y", DataType.DOUBLE),
          new Field("r", DataType.REAL),
          new Field("i", DataType.INTEGER),
          new Field("b", DataType.BIGINT),
          new Field("m", DataType.decimal(12, 3)),
          new Field("d", DataType.DATE),
          new Field("t", DataType.TIMESTAMP),
          new Field("n", DataType.TIMESTAMP_NANOS),
          new Field("s", DataType.VARCHAR));

  static final double[] DOUBLES = {
    0,
    -0.0,
    1,
    -1,
    2,
    3,
    -3,
    0.1,
    0.3,
    -0.7,
    0.5,
    2.5,
    -1.5,
    1e-17,
    -1e-17,
    35.1,
    273.15,
    Math.PI / 2,
    -Math.PI,
    100,
    1e9,
    0x1p53,
    -0x1p63,
    1e300,
    -1e300,
    1e-300,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  static final String[] WORDS = {
    "", "a", "ab", "abc", "ab%", "az", "b", "B", "é", "\uFFFD", "😀", "😀a"
  };

  private static final long[] SMALL = {0, 1, -1, 3, -4, 10, 97, -100, 1 << 24};
  private static final long[] LARGE = {
    1L << 53, -(1L << 53), 1_000_000_000_000_000_000L, Long.MAX_VALUE - 1, Long.MIN_VALUE + 1
  };
  private static final String[] DAYS = {
    "1969-12-31", "2019-12-31", "2020-01-01", "2020-01-31", "2020-02-29", "2020-03-30", "2021-01-03"
  };
  private static final int FILES = 3;
  private static final int GROUPS_PER_FILE = 4;

  private final Random random;
  private final boolean extreme;
  private final List<List<Object>> rows = new ArrayList<>();

  /// Writes the table's files into `folder`.
  AwkwardTable(Path folder, Random random) {
    this.random = random;
    this.extreme = random.nextInt(4) == 0;
    for (int file = 0; file < FILES; file++) {
      int groupRows = 1 + random.nextInt(4);
      int first = rows.size();
      for (int group = 0; group < GROUPS_PER_FILE; group++) {
        addRowGroup(groupRows);
      }
      WriterOptions options =
          WriterOptions.DEFAULT
              .withRowGroupRows(groupRows)
              .withPageRows(1 + random.nextInt(3))
              .withStatistics(random.nextInt(20) > 0)
              .withBloomColumns(
                  file == 0
                      ? new String[] {"x", "r", "i", "b", "m", "d", "n", "s"}
                      : new String[0]);
      ParquetFixtures.write(
          folder.resolve(file + ".parquet"), SCHEMA, options, rows.subList(first, rows.size()));
    }
  }

  List<List<Object>> rows() {
    return rows;
  }

  private void addRowGroup(int size) {
    List<Supplier<Object>> columns = SCHEMA.types().stream().skip(1).map(this::cluster).toList();
    for (int row = 0; row < size; row++) {
      List<Object> values = new ArrayList<>(List.of((long) rows.size()));
      columns.forEach(column -> values.add(column.get()));
      rows.add(values);
    }
  }

  /// The values of one column in one row group.
  private Supplier<Object> cluster(DataType type) {
    Supplier<Object> near = neighbours(type);
    Supplier<Object> other =
        switch (random.nextInt(10)) {
          case 0 -> () -> null;
          case 1 -> type.kind().isFloat() ? () -> Double.NaN : near;
          case 2, 3 -> neighbours(type);
          default -> near;
        };
    return () -> (random.nextBoolean() ? near : other).get();
  }

  private Supplier<Object> neighbours(DataType type) {
    double real = DOUBLES[random.nextInt(DOUBLES.length)];
    long small = SMALL[random.nextInt(SMALL.length)];
    boolean large = random.nextInt(3) == 0;
    long big = large ? LARGE[random.nextInt(extreme ? LARGE.length : 3)] : small;
    long integer =
        large && extreme
            ? (random.nextBoolean() ? Integer.MAX_VALUE - 1 : Integer.MIN_VALUE + 1)
            : small;
    LocalDate day = LocalDate.parse(DAYS[random.nextInt(DAYS.length)]);
    LocalDateTime time = day.atTime(random.nextBoolean() ? 0 : 23, 0);
    int word = random.nextInt(WORDS.length - 1);
    return () -> {
      int step = random.nextInt(3) - 1;
      return switch (type.kind()) {
        case DOUBLE -> step == 0 ? real : Math.nextAfter(real, step * Double.POSITIVE_INFINITY);
        case REAL ->
            (double)
                (step == 0
                    ? (float) real
                    : Math.nextAfter((float) real, step * Double.POSITIVE_INFINITY));
        case INTEGER -> integer + step;
        case BIGINT -> big + step;
        case DECIMAL -> BigDecimal.valueOf(small * 500 + step, 3);
        case DATE -> day.plusDays(step);
        case TIMESTAMP -> time.plusNanos(step * (type.precision() == 6 ? 1000L : 1));
        default -> WORDS[word + Math.abs(step)];
      };
    };
  }
}

package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Seeded rows of every type, with the awkward values of each.
public final class SampleRows {
  private static final DataType POINT =
      DataType.struct(
          List.of(
              new Field("x", DataType.REAL), new Field("tags", DataType.list(DataType.VARCHAR))));

  public static final List<DataType> TYPES =
      List.of(
          DataType.NULL,
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(5, 2),
          DataType.decimal(18, 0),
          DataType.decimal(38, 10),
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_NANOS,
          DataType.TIMESTAMP_TZ,
          DataType.TIMESTAMP_TZ_NANOS,
          DataType.INTERVAL,
          DataType.INTERVAL_NANOS,
          DataType.INTERVAL_MONTHS,
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.list(DataType.list(DataType.INTEGER)),
          DataType.list(DataType.NULL),
          POINT,
          DataType.map(DataType.VARCHAR, POINT),
          DataType.list(DataType.decimal(30, 3)));

  public static final Schema SCHEMA =
      new Schema(
          IntStream.range(0, TYPES.size())
              .mapToObj(i -> new Field("c" + i, TYPES.get(i)))
              .toList());

  private static final double[] FLOATS = {
    Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final String[] LETTERS = {
    "a", "b", "\0", "é", "\uFFFD", "\uD83D\uDE00", "z".repeat(70)
  };

  private SampleRows() {}

  /// Stretches of rows differ in how many NULLs and repeats they have.
  public static List<List<Object>> rows(Schema schema, int count, long seed) {
    Random random = new Random(seed);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      int stretch = row * 6 / count;
      double nulls = new double[] {0.1, 0, 1, 0.9, 0, 0.5}[stretch];
      List<Object> values = new ArrayList<>();
      for (DataType type : schema.types()) {
        Random source = stretch < 2 ? new Random(random.nextInt(40) * 7919L) : random;
        values.add(random.nextDouble() < nulls ? null : value(type, source));
      }
      rows.add(values);
    }
    return rows;
  }

  private static Object value(DataType type, Random random) {
    return switch (type.kind()) {
      case NULL -> null;
      case BOOLEAN -> random.nextInt(3) == 0;
      case TINYINT -> (long) (byte) random.nextInt();
      case SMALLINT -> (long) (short) random.nextInt();
      case INTEGER, INTERVAL_MONTHS -> Values.box(type, random.nextInt());
      case DATE -> Values.box(type, random.nextInt(-50_000, 50_000));
      case TIME -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L));
      case BIGINT, INTERVAL -> Values.box(type, random.nextLong());
      case TIMESTAMP, TIMESTAMP_TZ -> Values.box(type, random.nextLong() >> 12);
      case REAL, DOUBLE ->
          random.nextInt(20) == 0
              ? FLOATS[random.nextInt(FLOATS.length)]
              : (float) random.nextGaussian();
      case DECIMAL -> {
        BigInteger digits = new BigInteger(random.nextInt(type.precision() * 3), random);
        yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
      }
      case VARCHAR ->
          random
              .ints(random.nextInt(6), 0, LETTERS.length)
              .mapToObj(i -> LETTERS[i])
              .collect(Collectors.joining());
      case VARBINARY -> new BigInteger(random.nextInt(700), random).negate().toByteArray();
      case STRUCT -> type.children().stream().map(member -> orNull(member.type(), random)).toList();
      case LIST ->
          Stream.generate(() -> orNull(type.child(0), random)).limit(random.nextInt(4)).toList();
      case MAP ->
          IntStream.range(0, random.nextInt(3))
              .mapToObj(
                  i ->
                      Arrays.asList(
                          i + "" + value(type.child(0), random), orNull(type.child(1), random)))
              .toList();
    };
  }

  private static Object orNull(DataType type, Random random) {
    return random.nextInt(5) == 0 ? null : value(type, random);
  }
}

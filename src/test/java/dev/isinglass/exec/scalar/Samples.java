package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Seeded values of each type, heavy on the edges.
final class Samples {
  static final List<DataType> NUMBERS =
      List.of(
          DataType.TINYINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(5, 2),
          DataType.decimal(18, 9),
          DataType.decimal(30, 4),
          DataType.decimal(38, 0),
          DataType.decimal(38, 25));
  static final List<DataType> OTHERS =
      List.of(
          DataType.NULL,
          DataType.BOOLEAN,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_TZ_NANOS,
          DataType.INTERVAL,
          DataType.INTERVAL_NANOS,
          DataType.INTERVAL_MONTHS,
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.list(DataType.INTEGER),
          DataType.map(DataType.VARCHAR, DataType.DOUBLE));
  static final List<DataType> TYPES = Stream.concat(NUMBERS.stream(), OTHERS.stream()).toList();

  private static final List<Double> FLOATS =
      List.of(
          0.0,
          -0.0,
          1.0,
          -1.0,
          0.5,
          2.5,
          -2.5,
          35.1,
          1e-40,
          127.9,
          0x1p31,
          0x1p63,
          -0x1p63,
          1e300,
          Double.MIN_VALUE,
          Double.NaN,
          -Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "%",
          "_",
          "\\",
          "a%",
          "(",
          "12",
          "-7",
          " 1.5 ",
          "1e400",
          "true",
          "hex",
          "i",
          "UTC",
          "YYYY-MM-DD",
          "2020-02-29",
          "2020-02-29 12:30:00.5",
          "12:30",
          "1 day",
          "2 mons",
          "Ünïcødé ß",
          "😀a😀",
          "The quick brown fox jumps");

  private final SplittableRandom random;

  Samples(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String text(String alphabet, int longest) {
    List<String> letters = alphabet.codePoints().mapToObj(Character::toString).toList();
    return Stream.generate(() -> oneOf(letters))
        .limit(below(longest + 1))
        .collect(Collectors.joining());
  }

  List<@Nullable Object> column(DataType type, int rows) {
    return Stream.<@Nullable Object>generate(() -> valueOrNull(type)).limit(rows).toList();
  }

  @Nullable Object valueOrNull(DataType type) {
    return type.kind() == Kind.NULL || below(6) == 0 ? null : value(type);
  }

  Object value(DataType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> random.nextBoolean();
      case REAL -> (double) (float) real();
      case DOUBLE -> real();
      case DECIMAL -> decimal(type);
      case TIME -> LocalTime.ofNanoOfDay(random.nextLong(TimeField.DAY.nanos()));
      case VARCHAR -> oneOf(TEXTS);
      case VARBINARY -> oneOf(TEXTS).getBytes(StandardCharsets.UTF_16LE);
      case LIST -> column(type.child(0), below(4));
      case MAP -> List.of(Arrays.asList(value(type.child(0)), valueOrNull(type.child(1))));
      case STRUCT ->
          type.children().stream()
              .<@Nullable Object>map(field -> valueOrNull(field.type()))
              .toList();
      default -> Values.box(type, integer(Types.largest(type)));
    };
  }

  private double real() {
    return random.nextBoolean() ? oneOf(FLOATS) : Math.scalb(random.nextGaussian(), below(40) - 10);
  }

  private long integer(long largest) {
    return switch (below(8)) {
      case 0 -> oneOf(List.of(largest, ~largest, largest - 1, -largest));
      case 1, 2 -> (random.nextLong() >> below(64)) % largest;
      default -> below(9) - 3;
    };
  }

  private BigDecimal decimal(DataType type) {
    String digits =
        "0" + text(oneOf(List.of("0123456789", "0123456789", "9", "05")), type.precision());
    BigInteger unscaled =
        below(12) == 0
            ? BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE)
            : new BigInteger(digits);
    return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
  }
}

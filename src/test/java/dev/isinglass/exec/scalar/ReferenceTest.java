package dev.isinglass.exec.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Order;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.text.TextFunctions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The kernels against plain Java on boxed values.
class ReferenceTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Samples samples = new Samples(11);

  @Test
  void exactArithmeticMatchesBigDecimal() {
    List<DataType> exact = Samples.NUMBERS.stream().filter(type -> !type.kind().isFloat()).toList();
    for (DataType left : exact) {
      for (DataType right : exact) {
        for (Builtin operator :
            List.of(
                Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.DIVIDE, Builtin.MODULO)) {
          Expr call = operator.call(Exprs.columnsOf(List.of(left, right)));
          check(
              call,
              List.of(left, right),
              80,
              row ->
                  arithmetic(
                      operator,
                      new BigDecimal(row.get(0).toString()),
                      new BigDecimal(row.get(1).toString()),
                      call.type()));
        }
      }
    }
  }

  private static Object arithmetic(Builtin operator, BigDecimal a, BigDecimal b, DataType type) {
    if (b.signum() == 0 && (operator == Builtin.DIVIDE || operator == Builtin.MODULO)) {
      return ErrorCode.ARITHMETIC;
    }
    RoundingMode rounding = type.kind().isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    BigDecimal result =
        (switch (operator) {
              case ADD -> a.add(b);
              case SUBTRACT -> a.subtract(b);
              case MULTIPLY -> a.multiply(b);
              case DIVIDE -> a.divide(b, type.scale(), rounding);
              default -> a.remainder(b);
            })
            .setScale(type.scale(), rounding);
    if (type.kind() == Kind.DECIMAL) {
      return result.precision() > DataType.MAX_DECIMAL_DIGITS ? ErrorCode.ARITHMETIC : result;
    }
    boolean fits = result.toBigInteger().bitLength() <= Long.bitCount(Types.largest(type));
    return fits ? (Object) result.longValue() : ErrorCode.ARITHMETIC;
  }

  @Test
  void decimalsRoundAsBigDecimalDoes() {
    Map<DeclaredCallee, RoundingMode> modes =
        Map.of(
            Rig.function("floor"),
            RoundingMode.FLOOR,
            Rig.function("ceil"),
            RoundingMode.CEILING,
            Rig.function("trunc"),
            RoundingMode.DOWN,
            RoundingFunctions.ROUND,
            RoundingMode.HALF_UP);
    for (DataType type : Samples.NUMBERS.stream().filter(type -> type.scale() > 0).toList()) {
      Expr column = new Expr.Column(0, type);
      for (DeclaredCallee function :
          List.of(
              Rig.function("floor"),
              Rig.function("ceil"),
              Rig.function("trunc"),
              RoundingFunctions.ROUND)) {
        check(
            function.call(column),
            List.of(type),
            100,
            row -> ((BigDecimal) row.getFirst()).setScale(0, modes.get(function)));
      }
      check(
          RoundingFunctions.ABS.call(column),
          List.of(type),
          100,
          row -> ((BigDecimal) row.getFirst()).abs());
      check(
          Builtin.NEGATE.call(column),
          List.of(type),
          100,
          row -> ((BigDecimal) row.getFirst()).negate());
    }
  }

  @Test
  void castKernelsMatchTheBoxedCasts() {
    for (DataType from : Samples.TYPES) {
      for (DataType to : Samples.TYPES) {
        if (from.kind() != Kind.NULL && Casts.isAllowed(from, to)) {
          Expr column = new Expr.Column(0, from);
          Function<List<Object>, @Nullable Object> convert =
              row -> Rig.outcome(() -> Casts.convert(row.getFirst(), from, to));
          List<@Nullable Object> outcomes =
              check(Coercion.cast(column, to), List.of(from), 60, convert);
          assertThat(
                  Casts.isTotal(from, to)
                      && outcomes.stream().anyMatch(ErrorCode.class::isInstance))
              .as("%s to %s is not total", from, to)
              .isFalse();
          check(
              Coercion.tryCast(column, to),
              List.of(from),
              20,
              row -> Rig.comparable(Casts.tryConvert(row.getFirst(), from, to)));
        }
      }
    }
  }

  @Test
  void textReadsBackAsTheValueThatWroteIt() {
    for (DataType type : Samples.TYPES) {
      if (type.kind() != Kind.NULL && !type.kind().isNested()) {
        Expr text = Coercion.cast(new Expr.Column(0, type), DataType.VARCHAR);
        check(Coercion.cast(text, type), List.of(type), 200, row -> Rig.comparable(row.getFirst()));
      }
    }
  }

  @Test
  void comparisonsFollowIeeeAndByteOrder() {
    for (DataType type : Samples.TYPES.stream().filter(type -> type.kind() != Kind.NULL).toList()) {
      for (Builtin operator : Stream.of(Builtin.values()).filter(Builtin::isComparison).toList()) {
        List<DataType> types = List.of(type, type);
        check(
            operator.call(Exprs.columnsOf(types)),
            types,
            100,
            row -> compare(operator, row.get(0), row.get(1)));
      }
    }
  }

  private static boolean compare(Builtin operator, Object left, Object right) {
    double a = left instanceof Double real ? real : Order.compareBoxed(left, right);
    double b = right instanceof Double real ? real : 0;
    return switch (operator) {
      case EQUAL -> a == b;
      case NOT_EQUAL -> a != b;
      case LESS -> a < b;
      case LESS_OR_EQUAL -> a <= b;
      case GREATER -> a > b;
      default -> a >= b;
    };
  }

  @Test
  void sortKeysOrderAsTheirValuesDo() {
    for (DataType element : Samples.TYPES) {
      DataType type = DataType.list(element);
      for (Expr descending : List.of(Expr.FALSE, Expr.TRUE)) {
        List<Expr> keys =
            Exprs.columnsOf(List.of(type, type)).stream()
                .map(list -> Builtin.SORT_KEY.call(list, descending, Expr.FALSE))
                .toList();
        int direction = descending.equals(Expr.TRUE) ? -1 : 1;
        check(
            Builtin.LESS.call(keys),
            List.of(type, type),
            80,
            row -> direction * Order.compareBoxed(row.get(0), row.get(1)) < 0);
      }
    }
  }

  @Test
  void inFindsExactlyItsItems() {
    for (DataType type :
        List.of(
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.REAL,
            DataType.DOUBLE,
            DataType.decimal(30, 4),
            DataType.VARCHAR)) {
      for (int count : new int[] {1, 2, 3, 7, 40, 3000}) {
        List<Object> items = Stream.generate(() -> samples.value(type)).limit(count).toList();
        Expr in =
            Builtin.IN.call(
                Stream.concat(
                        Stream.of(new Expr.Column(0, type)),
                        items.stream().map(item -> Rig.literal(item, type)))
                    .toList());
        check(
            in,
            List.of(type),
            60,
            row -> items.stream().anyMatch(item -> compare(Builtin.EQUAL, row.getFirst(), item)));
        assertThat(rig.evaluate(in, Batch.of(count, rig.vector(type, items))))
            .isEqualTo(items.stream().map(item -> !item.equals(Double.NaN)).toList());
      }
    }
  }

  @Test
  void likeMatchesAsTheRegularExpressionDoes() {
    for (int round = 0; round < 1500; round++) {
      String pattern = samples.text("aabé😀%%_", round % 2 == 0 ? 5 : 12);
      Pattern regex = Pattern.compile(pattern.replace("%", ".*").replace("_", "."));
      List<String> texts = Stream.generate(() -> samples.text("aaabé😀", 20)).limit(30).toList();
      Expr like = Builtin.LIKE.call(new Expr.Column(0, DataType.VARCHAR), Rig.text(pattern));
      assertThat(rig.evaluate(like, Batch.of(texts.size(), rig.vector(DataType.VARCHAR, texts))))
          .as("%s on %s", pattern, texts)
          .isEqualTo(texts.stream().map(regex.asMatchPredicate()::test).toList());
      rig.clear();
    }
  }

  @Test
  void textKernelsMatchTheStringMethods() {
    List<DataType> two = List.of(DataType.VARCHAR, DataType.VARCHAR);
    Map<DeclaredCallee, BiFunction<String, String, Object>> references =
        Map.of(
            Rig.function("starts_with"),
            String::startsWith,
            Rig.function("ends_with"),
            String::endsWith,
            Rig.function("contains"),
            String::contains,
            Builtin.CONCATENATE,
            String::concat,
            TextFunctions.STRPOS,
            (text, sought) ->
                text.contains(sought) ? text.codePointCount(0, text.indexOf(sought)) + 1L : 0L);
    references.forEach(
        (function, reference) ->
            check(
                function.call(Exprs.columnsOf(two)),
                two,
                600,
                row -> reference.apply((String) row.get(0), (String) row.get(1))));

    List<DataType> three = List.of(DataType.VARCHAR, DataType.BIGINT, DataType.BIGINT);
    check(
        TextFunctions.SUBSTRING.call(Exprs.columnsOf(three)),
        three,
        1500,
        row -> substring((String) row.get(0), (Long) row.get(1), (Long) row.get(2)));

    List<String> ascii =
        List.of(
            IntStream.range(0, 128).mapToObj(Character::toString).collect(Collectors.joining()),
            "zÉz");
    Batch batch = Batch.of(2, rig.vector(DataType.VARCHAR, ascii));
    Expr column = new Expr.Column(0, DataType.VARCHAR);
    assertThat(rig.evaluate(Rig.function("upper").call(column), batch))
        .isEqualTo(ascii.stream().map(text -> text.toUpperCase(Locale.ROOT)).toList());
    assertThat(rig.evaluate(TextFunctions.LOWER.call(column), batch))
        .isEqualTo(ascii.stream().map(text -> text.toLowerCase(Locale.ROOT)).toList());
  }

  private static Object substring(String text, long from, long length) {
    int[] codes = text.codePoints().toArray();
    BigInteger end = BigInteger.valueOf(from).add(BigInteger.valueOf(length));
    return length < 0
        ? ErrorCode.BAD_VALUE
        : IntStream.rangeClosed(1, codes.length)
            .filter(position -> position >= from && BigInteger.valueOf(position).compareTo(end) < 0)
            .mapToObj(position -> Character.toString(codes[position - 1]))
            .collect(Collectors.joining());
  }

  /// Returns the outcomes, for rows without NULLs.
  private List<@Nullable Object> check(
      Expr expr,
      List<DataType> types,
      int count,
      Function<List<Object>, @Nullable Object> reference) {
    List<List<Object>> rows =
        Stream.generate(() -> types.stream().map(samples::value).toList()).limit(count).toList();
    List<List<Object>> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> rows.stream().map(row -> row.get(i)).toList())
            .toList();
    List<@Nullable Object> outcomes = rig.rowByRow(expr, rig.batch(types, columns, false));
    for (int row = 0; row < count; row++) {
      assertThat(outcomes.get(row))
          .as("%s of %s on %s", expr, types, rows.get(row))
          .isEqualTo(reference.apply(rows.get(row)));
    }
    rig.clear();
    return outcomes;
  }
}

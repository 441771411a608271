package dev.isinglass.expr;

import static dev.isinglass.expr.Signatures.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignaturesTest {
  private static final List<String> NAMES = List.of("i", "r", "Day of year", "price");
  private static final Expr INTEGER = new Expr.Column(0, DataType.INTEGER);
  private static final Expr REAL = new Expr.Column(1, DataType.REAL);
  private static final Expr DATE = new Expr.Column(2, DataType.DATE);
  private static final Expr PRICE = new Expr.Column(3, DataType.decimal(15, 2));

  @Test
  void aColumnStaysBareWhereTheLiteralFitsIt() {
    assertThat(sql(call(Builtin.LESS, INTEGER, decimal("2.0")))).isEqualTo("i < 2");
    assertThat(sql(call(Builtin.LESS, INTEGER, decimal("2.5"))))
        .isEqualTo("CAST(i AS DECIMAL(11, 1)) < 2.5");
    assertThat(sql(call(Builtin.IN, PRICE, decimal("1"), text("0.5"))))
        .isEqualTo("price IN (1.00, 0.50)");
    assertThat(sql(call(Builtin.GREATER, DATE, text("2020-01-03"))))
        .isEqualTo("\"Day of year\" > DATE '2020-01-03'");
    assertThat(call(Builtin.EQUAL, REAL, call(Builtin.NEGATE, decimal("35.1"))).args())
        .containsExactly(REAL, new Expr.Literal((double) -35.1f, DataType.REAL));
  }

  @Test
  void aLongIntegerMeetsALargeFloatAsAFloat() {
    Expr big = new Expr.Column(0, DataType.BIGINT);
    assertThat(sql(call(Builtin.EQUAL, big, new Expr.Literal(1e18, DataType.DOUBLE))))
        .isEqualTo("CAST(i AS DOUBLE) = 1e+18");
  }

  @Test
  void decimalResultsGrowToThirtyEightDigits() {
    Expr product = call(Builtin.MULTIPLY, PRICE, call(Builtin.SUBTRACT, INTEGER, PRICE));
    Expr quotient = call(Builtin.DIVIDE, PRICE, PRICE);
    assertThat(
            Stream.of(
                    product,
                    call(Builtin.MULTIPLY, product, PRICE),
                    quotient,
                    call(Builtin.MULTIPLY, quotient, quotient))
                .map(Expr::type))
        .containsExactly(
            DataType.decimal(31, 4),
            DataType.decimal(38, 6),
            DataType.decimal(31, 16),
            DataType.decimal(38, 18));
  }

  @Test
  void theCommonTypeIsTheSameBothWays() {
    for (List<DataType> types :
        List.of(
            List.of(DataType.SMALLINT, DataType.BIGINT, DataType.BIGINT),
            List.of(DataType.INTEGER, DataType.REAL, DataType.DOUBLE),
            List.of(DataType.BIGINT, DataType.decimal(4, 3), DataType.decimal(22, 3)),
            List.of(DataType.TIMESTAMP_NANOS, DataType.TIMESTAMP_TZ, DataType.TIMESTAMP_TZ_NANOS),
            List.of(
                DataType.list(DataType.NULL),
                DataType.list(DataType.DATE),
                DataType.list(DataType.DATE)))) {
      assertThat(Types.common(types.get(0), types.get(1))).contains(types.get(2));
      assertThat(Types.common(types.get(1), types.get(0))).contains(types.get(2));
    }
    assertThat(Types.common(DataType.INTEGER, DataType.VARCHAR)).isEmpty();
  }

  @Test
  void textHasTheParenthesesThatKeepItsMeaning() {
    Expr sum = call(Builtin.ADD, INTEGER, INTEGER);
    Expr positive = call(Builtin.GREATER, INTEGER, decimal("0"));
    assertThat(sql(call(Builtin.SUBTRACT, sum, sum))).isEqualTo("i + i - (i + i)");
    assertThat(
            sql(call(Builtin.MULTIPLY, sum, call(Builtin.NEGATE, call(Builtin.NEGATE, INTEGER)))))
        .isEqualTo("(i + i) * -(-i)");
    assertThat(
            sql(
                call(
                    Builtin.AND,
                    call(Builtin.OR, positive, positive),
                    call(Builtin.NOT, positive))))
        .isEqualTo("(i > 0 OR i > 0) AND NOT (i > 0)");
    assertThat(sql(call(Builtin.IS_NULL, call(Builtin.LIKE, text("it's"), text("#%"), text("#")))))
        .isEqualTo("('it''s' LIKE '#%' ESCAPE '#') IS NULL");
  }

  @Test
  void everyNameLeadsToItsFunctionAndIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/functions.md"));
    for (String name : Definition.namesOf(Shorthands.definitions())) {
      assertThat(manual).containsPattern("`" + name + "[(`]");
    }
    for (Builtin function : Builtin.values()) {
      for (String name : Signatures.definition(function).names()) {
        assertThat(Signatures.builtin(name.toUpperCase(Locale.ROOT))).contains(function);
        assertThat(manual).containsPattern("`" + name + "[(`]");
      }
    }
    for (AggregateFunction function : AggregateFunction.values()) {
      for (String name : Signatures.definition(function).names()) {
        assertThat(Signatures.aggregate(name)).contains(function);
        assertThat(manual).containsPattern("`" + name + "[(`]");
      }
    }
  }

  private static String sql(Expr expr) {
    return SqlText.of(expr, NAMES);
  }

  private static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }

  private static Expr decimal(String digits) {
    BigDecimal value = new BigDecimal(digits);
    return new Expr.Literal(value, DataType.decimal(value.precision(), value.scale()));
  }
}

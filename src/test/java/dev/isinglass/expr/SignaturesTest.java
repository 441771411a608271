package dev.isinglass.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import java.math.BigDecimal;
import java.util.List;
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
    assertThat(sql(Builtin.LESS.call(INTEGER, decimal("2.0")))).isEqualTo("i < 2");
    assertThat(sql(Builtin.LESS.call(INTEGER, decimal("2.5"))))
        .isEqualTo("CAST(i AS DECIMAL(11, 1)) < 2.5");
    assertThat(sql(Builtin.IN.call(PRICE, decimal("1"), text("0.5"))))
        .isEqualTo("price IN (1.00, 0.50)");
    assertThat(sql(Builtin.GREATER.call(DATE, text("2020-01-03"))))
        .isEqualTo("\"Day of year\" > DATE '2020-01-03'");
    assertThat(Builtin.EQUAL.call(REAL, Builtin.NEGATE.call(decimal("35.1"))).args())
        .containsExactly(REAL, new Expr.Literal((double) -35.1f, DataType.REAL));
  }

  @Test
  void aLongIntegerMeetsALargeFloatAsAFloat() {
    Expr big = new Expr.Column(0, DataType.BIGINT);
    assertThat(sql(Builtin.EQUAL.call(big, new Expr.Literal(1e18, DataType.DOUBLE))))
        .isEqualTo("CAST(i AS DOUBLE) = 1e+18");
  }

  @Test
  void decimalResultsGrowToThirtyEightDigits() {
    Expr product = Builtin.MULTIPLY.call(PRICE, Builtin.SUBTRACT.call(INTEGER, PRICE));
    Expr quotient = Builtin.DIVIDE.call(PRICE, PRICE);
    assertThat(
            Stream.of(
                    product,
                    Builtin.MULTIPLY.call(product, PRICE),
                    quotient,
                    Builtin.MULTIPLY.call(quotient, quotient))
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
    Expr sum = Builtin.ADD.call(INTEGER, INTEGER);
    Expr positive = Builtin.GREATER.call(INTEGER, decimal("0"));
    assertThat(sql(Builtin.SUBTRACT.call(sum, sum))).isEqualTo("i + i - (i + i)");
    assertThat(sql(Builtin.MULTIPLY.call(sum, Builtin.NEGATE.call(Builtin.NEGATE.call(INTEGER)))))
        .isEqualTo("(i + i) * -(-i)");
    assertThat(
            sql(Builtin.AND.call(Builtin.OR.call(positive, positive), Builtin.NOT.call(positive))))
        .isEqualTo("(i > 0 OR i > 0) AND NOT (i > 0)");
    assertThat(sql(Builtin.IS_NULL.call(Builtin.LIKE.call(text("it's"), text("#%"), text("#")))))
        .isEqualTo("('it''s' LIKE '#%' ESCAPE '#') IS NULL");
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

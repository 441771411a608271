package dev.isinglass.sql.algebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.math.BigDecimal;
import java.time.*;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.junit.jupiter.api.Test;

class RexesTest {
  @Test
  void everyConstantAndItsTypeComeBackUnchanged() {
    LocalDateTime time = LocalDateTime.of(1969, 12, 31, 23, 59, 59, 123_456_789);
    assertThat(
            List.of(
                new Expr.Literal(null, DataType.NULL),
                new Expr.Literal(
                    null,
                    DataType.map(
                        DataType.VARCHAR, DataType.struct(List.of(new Field("a", DataType.REAL))))),
                new Expr.Literal(-128L, DataType.TINYINT),
                new Expr.Literal(Long.MIN_VALUE, DataType.BIGINT),
                new Expr.Literal(new BigDecimal("0." + "9".repeat(38)), DataType.decimal(38, 38)),
                new Expr.Literal(0.1 + 0.2, DataType.DOUBLE),
                new Expr.Literal(Double.MIN_VALUE, DataType.DOUBLE),
                new Expr.Literal(-0.0, DataType.DOUBLE),
                new Expr.Literal(Double.NaN, DataType.REAL),
                new Expr.Literal((double) 35.1f, DataType.REAL),
                new Expr.Literal("😀 ' \0 ", DataType.VARCHAR),
                new Expr.Literal(new byte[] {0, -1}, DataType.VARBINARY),
                new Expr.Literal(LocalDate.of(1500, 2, 28), DataType.DATE),
                new Expr.Literal(LocalDate.of(12_000, 1, 1), DataType.DATE),
                new Expr.Literal(time.toLocalTime(), DataType.TIME),
                new Expr.Literal(time, DataType.TIMESTAMP_NANOS),
                new Expr.Literal(
                    time.withNano(1_000).toInstant(ZoneOffset.UTC), DataType.TIMESTAMP_TZ),
                new Expr.Literal(Duration.ofNanos(-1_000_000_001), DataType.INTERVAL_NANOS),
                new Expr.Literal(Period.ofMonths(-14), DataType.INTERVAL_MONTHS),
                new Expr.Literal(List.of(1L), DataType.list(DataType.INTEGER))))
        .allSatisfy(literal -> assertThat(Rexes.toExpr(Rexes.literal(literal))).isEqualTo(literal));
  }

  @Test
  void calciteSeesAnIntegerEqualityButNotAFloatOne() {
    assertThat(equality(DataType.BIGINT).getKind()).isEqualTo(SqlKind.EQUALS);
    assertThat(equality(DataType.DOUBLE).getKind()).isEqualTo(SqlKind.OTHER_FUNCTION);
    assertThat(Exprs.isCall(Rexes.toExpr(equality(DataType.DOUBLE)), Builtin.EQUAL)).isTrue();
  }

  private static RexNode equality(DataType type) {
    Expr column = new Expr.Column(0, type);
    return Rexes.toRex(
        Exprs.predicate(Builtin.EQUAL, column, column),
        RelTypes.rowType(Schema.of(new Field("x", type))));
  }
}
